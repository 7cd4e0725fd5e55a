import { Database } from "bun:sqlite";
import { join } from "node:path";
import type { World } from "./world.ts";

export const storeOf = (w: World) => join(w.home, ".local/state/herd/herd.db");

/** Copies the records of a worker with one task until there are `count`. Spawning so many would take minutes. */
export function multiplyRecords(w: World, id: string, count: number) {
  using store = new Database(storeOf(w));
  const numbers = `WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
  const task = `(SELECT id FROM tasks WHERE worker = '${id}')`;
  store.run(`PRAGMA busy_timeout = 30000;
    ${numbers} INSERT INTO workers (doc)
      SELECT json_set(doc, '$.id', 'copy-' || i, '$.name', name || '-' || i) FROM n, workers WHERE id = '${id}';
    ${numbers} INSERT INTO tasks (doc) SELECT json_set(doc, '$.workerId', 'copy-' || i) FROM n, tasks WHERE id = ${task};
    INSERT INTO texts SELECT tasks.id, field, body FROM tasks, texts WHERE task = ${task} AND worker LIKE 'copy-%';
    INSERT INTO needs SELECT tasks.id, needs, success FROM tasks, needs WHERE task = ${task} AND worker LIKE 'copy-%';
    INSERT INTO events (worker, doc)
      SELECT workers.id, events.doc FROM workers, events WHERE workers.id LIKE 'copy-%' AND worker = '${id}';
    PRAGMA wal_checkpoint(TRUNCATE)`);
}
