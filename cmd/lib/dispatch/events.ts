import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DispatchConfig } from "./config";
import { redact } from "./secret";
import type { Intent } from "./source";

/** The fields that say which intent an event is about. */
export interface Subject {
  intent_id: string;
  role: string | null;
  owner: string | null;
  title: string;
}

export function subjectOf({ id, ownerRole, owner, body }: Intent, key: string | null): Subject {
  const [firstLine = ""] = body.trimStart().split(/[\r\n]/, 1);
  return { intent_id: id, role: ownerRole, owner, title: cut(redact(firstLine, key), 240) };
}

export function cut(text: string, characters: number): string {
  const trimmed = text.trim();
  const start = [...trimmed.slice(0, characters * 2)].slice(0, characters).join("");
  return start.length < trimmed.length ? `${start}…` : start;
}

/** Appends a line as workestrator writes it: microseconds, no nulls, and ASCII only. */
export function appendEvent({ eventLog, pearscarf }: DispatchConfig, event: string, fields: object): void {
  const record = { ts: new Date().toISOString().replace("Z", "000Z"), event, ...fields };
  const line = JSON.stringify(record, (_, value) =>
    typeof value === "string" ? redact(value, pearscarf.apiKey) : (value ?? undefined),
  ).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  mkdirSync(dirname(eventLog), { recursive: true });
  appendFileSync(eventLog, `${line}\n`);
}
