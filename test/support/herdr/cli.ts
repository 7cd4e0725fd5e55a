#!/usr/bin/env bun
// A stand-in for herdr 0.8.2, for machines that lack the real one. test/standin.test.ts holds the two together.
import { request } from "./client.ts";
import { parseCommand, UsageError } from "./commands.ts";
import { PROTOCOL, socketPath, VERSION } from "./identity.ts";

const args = process.argv.slice(2);
const session = args.includes("--session") ? args.splice(args.indexOf("--session"), 2)[1] : undefined;
const socket = socketPath(session);
const ping = () => request(socket, { id: "cli:ping", method: "ping", params: {} }).catch(() => undefined);

try {
  if (args[0] === "--version") console.log(`herdr ${VERSION}`);
  else if (args[0] === "status") await status();
  else if (args.join(" ") === "server") await serve();
  else await call();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  exit(2, error.message);
}

function exit(code: number, message: string): never {
  console.error(message);
  process.exit(code);
}

async function serve() {
  if (await ping()) exit(1, "error: herdr server is already running");
  (await import("./server.ts")).serve(socket);
}

async function status() {
  const pong = (await ping())?.result;
  const name = session ?? process.env.HERDR_SESSION ?? null;
  const client = { version: VERSION, channel: "stable", protocol: PROTOCOL, binary: import.meta.path, session: name };
  const server = {
    status: pong ? "running" : "not_running",
    running: Boolean(pong),
    version: pong?.version ?? null,
    protocol: pong?.protocol ?? null,
    capabilities: pong?.capabilities ?? null,
    compatible: pong ? true : null,
    socket,
    session: name,
    restart_needed: false,
  };
  const all = { client, server, update: { restart_needed: false } };
  console.log(JSON.stringify(args[1] === "client" ? client : args[1] === "server" ? server : all));
}

async function call() {
  const { id, method, params, prints } = parseCommand(args);
  const message = `no herdr server is running at ${socket}; run \`herdr\` to start or attach it`;
  const notRunning = { id, error: { code: "server_not_running", message } };
  const reply = await request(socket, { id, method, params }).catch(() => notRunning);
  if (reply.error) exit(1, JSON.stringify(reply));
  if (prints === "json") console.log(JSON.stringify(reply));
  if (prints === "screen") await Bun.write(Bun.stdout, reply.result.read.text);
  if (method === "server.stop") while (await ping()) await Bun.sleep(20);
}
