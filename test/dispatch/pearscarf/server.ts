import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createIntents } from "./intents.ts";
import { type Call, type Meddler, mcpServer } from "./tools.ts";

/** pearscarf had SSE up to 1.40.0, has had streamable HTTP since 1.38, and has been stateless since 1.41.9. */
export const TRANSPORTS = ["sse", "http", "stateless"] as const;
export type Transport = (typeof TRANSPORTS)[number];

export type Pearscarf = Awaited<ReturnType<typeof startPearscarf>>;

/** A stand-in for pearscarf on loopback. */
export async function startPearscarf(transport: Transport = "http") {
  const key = `psk_${randomBytes(32).toString("base64url")}`;
  const intents = createIntents();
  const calls: Call[] = [];
  const sessions = new Map<unknown, SSEServerTransport | StreamableHTTPServerTransport>();
  const sockets = new Set<Socket>();
  let meddler: Meddler | null = null;

  const session = () =>
    mcpServer(intents, (call, proceed) => {
      calls.push(call);
      return meddler ? meddler(call, proceed) : proceed();
    });

  async function sse(request: IncomingMessage, response: ServerResponse, url: URL) {
    if (url.pathname === "/messages/") {
      const known = sessions.get(url.searchParams.get("sessionId")) as SSEServerTransport | undefined;
      return known ? known.handlePostMessage(request, response) : response.writeHead(404).end();
    }
    if (request.method !== "GET") return response.writeHead(405).end();
    const stream = new SSEServerTransport("/messages/", response);
    sessions.set(stream.sessionId, stream);
    response.on("close", () => sessions.delete(stream.sessionId));
    await session().connect(stream);
  }

  async function streamable(request: IncomingMessage, response: ServerResponse) {
    const id = request.headers["mcp-session-id"];
    if (transport === "stateless" && request.method !== "POST") return response.writeHead(405).end();
    if (transport === "http" && id) {
      const known = sessions.get(id) as StreamableHTTPServerTransport | undefined;
      return known ? known.handleRequest(request, response) : response.writeHead(404).end();
    }
    const fresh = new StreamableHTTPServerTransport({
      sessionIdGenerator: transport === "http" ? () => crypto.randomUUID() : undefined,
      onsessioninitialized: (given) => void sessions.set(given, fresh),
    });
    await session().connect(fresh);
    await fresh.handleRequest(request, response);
  }

  const path = transport === "sse" ? "/sse" : "/mcp";
  const http = createServer((request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    if (url.pathname === "/health") return response.end(JSON.stringify({ status: "ok", version: "1.41.6" }));
    if (request.headers.authorization !== `Bearer ${key}`) {
      response.writeHead(401, { "www-authenticate": 'Bearer error="invalid_token"' });
      return response.end(JSON.stringify({ error: "invalid_token", error_description: "Authentication failed" }));
    }
    if (url.pathname === "/mcp/") return response.writeHead(307, { location: "/mcp" }).end();
    if (transport === "sse" && [path, "/messages/"].includes(url.pathname)) return sse(request, response, url);
    return url.pathname === path ? streamable(request, response) : response.writeHead(404).end();
  }).on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));

  async function listen(port: number) {
    await once(http.listen(port, "127.0.0.1"), "listening");
    return (http.address() as AddressInfo).port;
  }

  function stop() {
    http.close();
    for (const socket of sockets) socket.destroy();
    sessions.clear();
  }

  const port = await listen(0);
  return {
    url: `http://127.0.0.1:${port}${path}`,
    key,
    calls,
    intents,
    row: (id: string) => intents.rows.get(id),
    /** Sets a status as a person would. */
    set: (id: string, status: string, by = "a person") => intents.set(id, { status }, by),
    /** Every status that a client has written to this intent, with its writer. */
    writes: (id: string) =>
      calls
        .filter(({ tool, args }) => tool === "set_intent_status" && args.id === id)
        .map(({ args }) => `${args.status} by ${args.set_by?.replace(/^herd-dispatch:\w+/, "herd")}`),
    meddle(given: Meddler | null) {
      meddler = given;
    },
    /** Drops its connections and forgets its sessions, and keeps its intents. */
    stop,
    restart: () => listen(port),
    [Symbol.dispose]: stop,
  };
}
