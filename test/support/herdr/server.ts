import { mkdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import type { Json } from "../model/steps.ts";
import { detectAgents } from "./detect.ts";
import { ApiError, refuse, required } from "./errors.ts";
import { CAPABILITIES, PROTOCOL, VERSION } from "./identity.ts";
import { layoutMethods, type Methods } from "./layout-methods.ts";
import { paneMethods } from "./pane-methods.ts";
import { restore, save } from "./persist.ts";
import { allTabs, state } from "./state.ts";
import { closeTab } from "./tabs.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;
const TICK_MS = 300;
const PONG = { type: "pong", version: VERSION, protocol: PROTOCOL, capabilities: CAPABILITIES };

const methods: Methods = { ...layoutMethods, ...paneMethods, "server.stop": () => void setImmediate(stop) };
let queue: Promise<unknown> = Promise.resolve();

export function serve(socket: string) {
  state.socket = socket;
  mkdirSync(dirname(socket), { recursive: true });
  rmSync(socket, { force: true });
  restore();
  createServer({ allowHalfOpen: true }, accept).listen(socket);
  setInterval(() => inTurn(detectAgents), TICK_MS);
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, stop);
}

/** herdr does one thing at a time, so a process that calls it while its own pane is closing gets no reply. */
function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.then(save).catch((error) => error instanceof ApiError || console.error(error));
  return done;
}

function stop() {
  inTurn(async () => {
    save();
    for (const tab of allTabs()) await closeTab(tab);
    rmSync(state.socket, { force: true });
    process.exit(0);
  });
}

function accept(connection: Socket) {
  let received = Buffer.alloc(0);
  connection.on("error", () => connection.destroy());
  connection.on("data", async function onData(chunk: Buffer) {
    received = Buffer.concat([received, chunk]);
    const end = received.indexOf("\n");
    if ((end < 0 ? received.length : end) > MAX_REQUEST_BYTES) return connection.destroy();
    if (end < 0) return;
    connection.off("data", onData);
    connection.end(`${JSON.stringify(await answer(received.toString("utf8", 0, end)))}\n`);
  });
}

async function answer(line: string) {
  let id = "";
  try {
    const request = JSON.parse(line);
    id = required(request, "id");
    return { id, result: await dispatch(required(request, "method"), required(request, "params")) };
  } catch (error) {
    const code = error instanceof ApiError ? error.code : "invalid_request";
    return { id: code === "invalid_request" ? "" : id, error: { code, message: (error as Error).message } };
  }
}

async function dispatch(method: string, params: Json) {
  if (method === "ping") return PONG;
  const handle = methods[method] ?? refuse("invalid_request", `the stand-in for herdr has no method \`${method}\``);
  return (await inTurn(() => handle(params))) ?? { type: "ok" };
}
