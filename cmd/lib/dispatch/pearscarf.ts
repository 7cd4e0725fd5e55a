import { parseJson } from "../base/files";
import { oneLine } from "../base/text";
import type { DispatchConfig } from "./config";
import { connection, headersFor } from "./mcp";
import { redact } from "./secret";
import { type Intent, type IntentStatus, type Source, SourceError } from "./source";

/** Keys that an older server lacks are optional. */
interface Row {
  intent_id: string;
  body: string;
  status: IntentStatus;
  set_by?: string;
  parent_record_id?: string | null;
  intent_type?: string | null;
  owner?: string | null;
  owner_role?: string | null;
  depends_on?: string[];
  runtime?: string;
  runtime_config?: Record<string, unknown>;
}

type Reply = Partial<Row> & { error?: string; message?: string; intents?: Row[] };

const FIRST_LIMIT = 10_000;

export function pearscarf(server: DispatchConfig["pearscarf"], signal?: AbortSignal): Source {
  const mcp = connection(server, signal);

  function refused(tool: string, words: string): SourceError {
    const message = `pearscarf failed at ${tool}: ${oneLine(redact(words, server.apiKey), 300)}`;
    return new SourceError("call", message, "See the server's log. Intents need pearscarf 1.36 or later.");
  }

  /** A tool's exception comes as `isError`, and a refusal as a success with an `error` key. */
  async function call(tool: string, args: Record<string, unknown>): Promise<Reply> {
    const result = await mcp.call(tool, args, !tool.startsWith("set_"));
    const text = result.content.find((block) => block.type === "text")?.text ?? "";
    const reply = result.isError ? null : parseJson<Reply>(text);
    if (!reply) throw refused(tool, text || "its answer is empty.");
    if (!reply.error || (tool === "get_intent" && reply.error === "not_found")) return reply;
    throw refused(tool, [reply.error, reply.message].filter(Boolean).join(": "));
  }

  function intentOf(row: Partial<Row>, tool: string): Intent {
    if (typeof row.intent_id !== "string" || !row.status) throw refused(tool, "its answer is not an intent.");
    return {
      id: row.intent_id,
      body: row.body ?? "",
      status: row.status,
      setBy: row.set_by ?? "",
      parent: row.parent_record_id ?? null,
      coordinator: row.intent_type === "coordinator",
      owner: row.owner || null,
      ownerRole: row.owner_role || null,
      dependsOn: row.depends_on ?? [],
      runtime: row.runtime ?? "claude",
      runtimeConfig: row.runtime_config ?? {},
    };
  }

  return {
    async list(filter) {
      // The server gives the newest first, and has no paging.
      for (let limit = FIRST_LIMIT; ; limit *= 10) {
        const { intents } = await call("query_intents", { ...filter, limit });
        if (!Array.isArray(intents)) throw refused("query_intents", "its answer has no list of intents.");
        if (intents.length < limit) return intents.map((row) => intentOf(row, "query_intents")).reverse();
      }
    },
    async get(id) {
      const reply = await call("get_intent", { id });
      return reply.error ? null : intentOf(reply, "get_intent");
    },
    setStatus: async (id, status, by) => void (await call("set_intent_status", { id, status, set_by: by })),
    servers: { pearscarf: { type: server.transport, url: server.url, headers: headersFor(server) } },
    briefing,
    close: mcp.close,
  };
}

function briefing({ id, coordinator }: Intent, by: string): string {
  const closing =
    `file a record with submit_record, then call set_intent_status with id ${id}, status "done" and set_by "${by}". ` +
    `If it cannot be done, give the reason in the record and set the status "cancelled". Write your report after that.`;
  if (!coordinator) return `Your task is the pearscarf intent ${id}. When you have finished, ${closing}`;
  return (
    `Your task is to coordinate the pearscarf intent ${id}. Each of your sessions starts afresh, so first list its ` +
    `children with get_intent. A child will not run if it depends on a cancelled intent, or if its set_by says that ` +
    `herd gave up. If work remains, add children with submit_intent, leave your own status as it is, and report ` +
    `STATUS: done; you are run again when they have finished. Only when the whole goal is met, ${closing}`
  );
}
