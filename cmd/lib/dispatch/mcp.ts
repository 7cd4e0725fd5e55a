import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type CallToolResult, ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../../package.json";
import { codeOf, messageOf } from "../base/errors";
import { within } from "../base/process";
import { oneLine } from "../base/text";
import type { DispatchConfig } from "./config";
import { redact } from "./secret";
import { SourceError } from "./source";

type Server = DispatchConfig["pearscarf"];

export interface Connection {
  /** Connects if it must. A call that is `repeatable` is made again when an old connection turns out to be dead. */
  call(tool: string, args: Record<string, unknown>, repeatable: boolean): Promise<CallToolResult>;
  close(): Promise<void>;
}

const FAREWELL_MS = 500;

export function headersFor({ apiKey }: Server): Record<string, string> {
  return apiKey ? { Authorization: `Bearer ${apiKey}` } : {};
}

export function connection(server: Server, signal?: AbortSignal): Connection {
  const limits = { timeout: server.timeoutMs };
  let current: Client | null = null;

  function drop(client: Client | null): void {
    if (current === client) current = null;
    client?.close().catch(() => {});
  }

  async function open(client: Client): Promise<void> {
    const Transport = server.transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    await client.connect(new Transport(new URL(server.url), { requestInit: { headers: headersFor(server) } }), limits);
    // Left alone, a broken stream would reopen as a new session that was never initialized.
    if (server.transport === "sse") client.onerror = () => drop(client);
    current = client;
  }

  /** The SDK's own time limit and signal do not cover the opening of a stream. */
  async function bounded<T>(work: Promise<T>): Promise<T> {
    const stopped = Promise.withResolvers<never>();
    signal?.addEventListener("abort", stopped.reject);
    try {
      const result = await within(server.timeoutMs, Promise.race([work, stopped.promise]));
      if (result === undefined) throw Object.assign(new Error(), { code: ErrorCode.RequestTimeout });
      return result;
    } finally {
      signal?.removeEventListener("abort", stopped.reject);
    }
  }

  async function call(name: string, args: Record<string, unknown>, repeatable: boolean): Promise<CallToolResult> {
    signal?.throwIfAborted();
    const reused = current !== null;
    const client = current ?? new Client({ name: "herd", version });
    try {
      if (!reused) await bounded(open(client).then(() => true));
      return (await bounded(client.callTool({ name, arguments: args }, undefined, limits))) as CallToolResult;
    } catch (error) {
      drop(client);
      signal?.throwIfAborted();
      if (reused && repeatable && !timedOut(error)) return call(name, args, false);
      throw explain(error, server);
    }
  }

  return {
    call,
    async close() {
      const transport = current?.transport;
      if (transport instanceof StreamableHTTPClientTransport) {
        const ended = transport.terminateSession().catch(() => {});
        await within(FAREWELL_MS, ended);
      }
      drop(current);
    },
  };
}

function timedOut(error: unknown): boolean {
  return Number(codeOf(error)) === ErrorCode.RequestTimeout;
}

function explain(error: unknown, server: Server): SourceError {
  // The rest of a URL may hold a secret.
  const { origin, pathname } = new URL(server.url);
  const where = `pearscarf at ${origin}${pathname}`;
  const status = Number(codeOf(error));
  if (status === 401 || status === 403) {
    const problem = server.apiKey ? "refused the key" : "needs a key, and none was sent";
    return new SourceError("key", `${where} ${problem} (HTTP ${status}).`, "Set pearscarf.api_key to a valid key.");
  }
  if (timedOut(error)) {
    const hint = "Check the server, or raise pearscarf.timeout_seconds.";
    return new SourceError("connection", `${where} did not answer in ${server.timeoutMs / 1000}s.`, hint);
  }
  const words = oneLine(redact(messageOf(error), server.apiKey), 200);
  return new SourceError(
    "connection",
    `${where} cannot be reached${status >= 300 ? ` (HTTP ${status})` : ""}: ${words}`,
    "Check that it runs, and check pearscarf.mcp_url. From 1.40.1 on it has no /sse, only /mcp, by default on port 8091.",
  );
}
