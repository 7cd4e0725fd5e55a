import { ringOnCommit } from "./bells";
import { column, db, run } from "./db";
import type { HerdEvent, Worker } from "./types";

/** Call it in the transaction that makes the change. */
export function addEvent(worker: Pick<Worker, "id" | "name">, event: string, fields: object = {}): void {
  const doc = { ts: new Date().toISOString(), event, name: worker.name, id: worker.id, ...fields };
  run("INSERT INTO events (worker, doc) VALUES (?, ?)", worker.id, JSON.stringify(doc));
  ringOnCommit();
}

export function eventsAfter(seq: number, limit = -1): HerdEvent[] {
  return db()
    .query<{ seq: number; doc: string }, [number, number]>(
      "SELECT seq, doc FROM events WHERE seq > ? ORDER BY seq LIMIT ?",
    )
    .all(seq, limit)
    .map((row) => ({ seq: row.seq, ...JSON.parse(row.doc) }));
}

export function lastEventSeq(): number {
  return column<number | null>("SELECT max(seq) FROM events")[0] ?? 0;
}
