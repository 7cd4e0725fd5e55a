import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { Json } from "../../support/model/steps.ts";
import { type Intents, Invalid, refuseIf, STATUSES } from "./intents.ts";

export interface Call {
  tool: string;
  args: Json;
  /** The name that the caller gave as it connected. A stateless server never learns it. */
  client: string | undefined;
  at: number;
}

/** Stands between a call and its tool. What it throws becomes a tool error, as a database failure does. */
export type Meddler = (call: Call, proceed: () => Json) => Json;

const text = z.string();
const optional = text.nullish();
const setter = (shape: object) => ({ id: text, ...shape, set_by: optional });

function toolsFor(intents: Intents): Record<string, [object, (args: Json) => Json]> {
  const found = (id: string, more: (row: Json) => Json) =>
    intents.rows.has(id) ? more(intents.rows.get(id)) : { error: "not_found", intent_id: id };
  const tree = (row: Json): Json => ({ ...row, children: intents.childrenOf(row.intent_id).map(tree) });
  const people = { owner: optional, owner_role: optional, runtime: optional };

  return {
    submit_intent: [
      {
        ...{ body: text, parent_record_id: optional, intent_type: optional, set_by: optional, ...people },
        depends_on: z.array(text).nullish(),
        runtime_config: z.record(text, z.unknown()).nullish(),
      },
      (args) => ({ intent_id: intents.submit(args), status: "todo" }),
    ],
    query_intents: [
      { status: optional, parent: optional, type: optional, since: optional, limit: z.int().optional(), ...people },
      intents.query,
    ],
    get_intent: [
      { id: text, with_children: z.boolean().optional() },
      ({ id, with_children }) =>
        found(id, (row) => (with_children ? { ...row, children: intents.childrenOf(id) } : row)),
    ],
    get_intent_tree: [{ root_id: text }, ({ root_id }) => found(root_id, tree)],
    set_intent_status: [
      setter({ status: text }),
      ({ id, status, set_by }) => {
        refuseIf(!STATUSES.includes(status), `unknown status ${status}`);
        return intents.set(id, { status }, set_by);
      },
    ],
    set_intent_parent: [
      setter({ parent_id: text.nullable() }),
      ({ id, parent_id, set_by }) => {
        intents.checkParent(id, parent_id);
        const change = { parent_record_id: parent_id };
        return intents.rows.has(id) ? intents.set(id, change, set_by) : { intent_id: id, ...change };
      },
    ],
    set_intent_owner: [setter({ owner: text.nullable() }), ({ id, set_by, ...to }) => intents.set(id, to, set_by)],
    set_intent_owner_role: [
      setter({ owner_role: text.nullable() }),
      ({ id, set_by, ...to }) => intents.set(id, to, set_by),
    ],
    set_intent_dependencies: [
      setter({ depends_on: z.array(text) }),
      ({ id, depends_on, set_by }) => {
        intents.checkDependencies(id, depends_on);
        return intents.set(id, { depends_on }, set_by);
      },
    ],
    submit_record: [
      { body: text, url: text, op_area: optional },
      ({ body, url }) =>
        /^Id:/m.test(body) && /^Date:/m.test(body) && url.trim()
          ? { record_id: `record_${Bun.hash(body).toString(16)}`, status: "queued" }
          : { error: "INVALID_RECORD", message: "a record needs an Id, a Date and a url" },
    ],
  };
}

/** One session's server. Its schemas forbid unknown arguments, and each result comes twice, as FastMCP gives it. */
export function mcpServer(intents: Intents, meddle: Meddler) {
  const server = new McpServer({ name: "PearScarf", version: "1.41.6" });
  for (const [tool, [shape, run]] of Object.entries(toolsFor(intents))) {
    server.registerTool(tool, { inputSchema: z.strictObject(shape as Json) }, async (args: Json) => {
      const call = { tool, args, client: server.server.getClientVersion()?.name, at: performance.now() };
      const result = await meddle(call, () => {
        try {
          return structuredClone(run(args));
        } catch (error) {
          if (error instanceof Invalid) return { error: "INVALID_INTENT", message: error.message };
          throw error;
        }
      });
      return { content: [{ type: "text" as const, text: JSON.stringify(result) }], structuredContent: result };
    });
  }
  return server;
}
