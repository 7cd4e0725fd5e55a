import { randomBytes } from "node:crypto";
import type { Json } from "../../support/model/steps.ts";

export const STATUSES = ["todo", "in_progress", "done", "cancelled"];

/** A refusal, which pearscarf delivers as a success with an `error` key. */
export class Invalid extends Error {}

export function refuseIf(wrong: unknown, message: string) {
  if (wrong) throw new Invalid(message);
}

export type Intents = ReturnType<typeof createIntents>;

/** pearscarf's table of intents. Every write is unconditional, and no status changes by itself. */
export function createIntents() {
  const rows = new Map<string, Json>();
  const now = () => new Date().toISOString().replace("Z", "000+00:00");
  const childrenOf = (id: string) => [...rows.values()].filter((row) => row.parent_record_id === id);

  function leadsTo(from: string[], target: string, links: (row: Json) => string[]): boolean {
    return from.some((id) => id === target || leadsTo(links(rows.get(id)), target, links));
  }

  function checkParent(id: string, parent: string | null) {
    if (!parent) return;
    refuseIf(!rows.has(parent) || rows.get(parent).status === "cancelled", `parent ${parent} is missing or cancelled`);
    const above = (row: Json) => (row.parent_record_id ? [row.parent_record_id] : []);
    refuseIf(leadsTo([parent], id, above), "that parent makes a cycle");
  }

  function requireAll(ids: string[]) {
    for (const id of ids) refuseIf(!rows.has(id), `intent ${id} not found`);
  }

  return {
    rows,
    childrenOf,
    checkParent,

    checkDependencies(id: string, ids: string[]) {
      requireAll(ids);
      refuseIf(
        leadsTo(ids, id, (row) => row.depends_on),
        "those dependencies make a cycle",
      );
    },

    submit(given: Json): string {
      const id = `intent_${randomBytes(4).toString("hex")}`;
      const row = {
        intent_id: id,
        body: given.body,
        status: "todo",
        parent_record_id: given.parent_record_id ?? null,
        intent_type: given.intent_type ?? "executor",
        owner: given.owner ?? null,
        owner_role: given.owner_role ?? null,
        depends_on: given.depends_on ?? [],
        runtime: given.runtime ?? "claude",
        runtime_config: given.runtime_config ?? {},
        source: given.set_by ?? "operator",
        created_at: now(),
        set_at: now(),
        set_by: given.set_by ?? "",
      };
      refuseIf(!row.body.trim() || !row.runtime.trim(), "body and runtime must not be blank");
      refuseIf(!["executor", "coordinator"].includes(row.intent_type), "unknown intent_type");
      checkParent(id, row.parent_record_id);
      requireAll(row.depends_on);
      rows.set(id, row);
      return id;
    },

    set(id: string, change: Json, by?: string | null) {
      requireAll([id]);
      Object.assign(rows.get(id), change, { set_at: now(), set_by: by ?? "" });
      return { intent_id: id, ...change };
    },

    query({ status, parent, type, owner, owner_role, runtime, since, limit = 50 }: Json) {
      if (limit < 0 || (since && Number.isNaN(Date.parse(since)))) throw new Error("bad limit or since");
      const wanted = Object.entries({
        status,
        parent_record_id: parent,
        intent_type: type,
        owner,
        owner_role,
        runtime,
      });
      const intents = [...rows.values()]
        .filter((row) => wanted.every(([key, value]) => !value || row[key] === value))
        .filter((row) => !since || Date.parse(row.created_at) >= Date.parse(since))
        .reverse()
        .slice(0, limit);
      return { intents, count: intents.length };
    },
  };
}
