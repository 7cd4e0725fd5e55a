import { ringOnCommit } from "./bells";
import { column, docs, run, write } from "./db";
import type { PaneRef, Worker } from "./types";

export function insertWorker(worker: Worker): void {
  run("INSERT INTO workers (doc) VALUES (?)", JSON.stringify(worker));
}

export function getWorker(id: string): Worker | null {
  return docs<Worker>("SELECT doc FROM workers WHERE id = ?", id)[0] ?? null;
}

/** The worker with `change` made, or null if it has been removed. */
export function updateWorker(id: string, change: Partial<Worker>): Worker | null {
  return write(() => {
    const before = getWorker(id);
    if (!before) return null;
    const worker = { ...before, ...change };
    run("UPDATE workers SET doc = ? WHERE id = ?", JSON.stringify(worker), id);
    ringOnCommit();
    return worker;
  });
}

const PANES_KEPT = 20;

export function notePane(id: string, pane: PaneRef): void {
  write(() => {
    const panes = getWorker(id)?.panes ?? [];
    // The launcher and the keeper both note it, and a write wakes every waiter.
    if (Bun.deepEquals(panes.at(-1), pane)) return;
    const others = panes.filter((each) => !Bun.deepEquals(each, pane));
    updateWorker(id, { panes: [...others, pane].slice(-PANES_KEPT) });
  });
}

/** Its tasks, texts and events go with it. */
export function deleteWorker(id: string): void {
  run("DELETE FROM workers WHERE id = ?", id);
  ringOnCommit();
}

/** Every worker that has had the name; first the one that the name means now. */
export function workersNamed(name: string, limit = -1): Worker[] {
  return docs("SELECT doc FROM workers WHERE name = ? ORDER BY phase = 'closed', seq DESC LIMIT ?", name, limit);
}

export function workerNamed(name: string): Worker | null {
  return workersNamed(name, 1)[0] ?? null;
}

/** Oldest first. */
export function workersWithPrefix(prefix: string): Worker[] {
  return docs("SELECT doc FROM workers WHERE name >= ?1 AND name < ?1 || '~' ORDER BY seq", prefix);
}

/** Open workers, and closed ones with a result that nobody has read. Oldest first. */
export function currentWorkers(): Worker[] {
  return docs(`SELECT doc FROM workers WHERE seq IN (
    SELECT seq FROM workers WHERE phase IN ('queued', 'launching', 'running')
    UNION SELECT seq FROM tasks INDEXED BY tasks_unread CROSS JOIN workers ON workers.id = tasks.worker WHERE unread
  ) ORDER BY seq`);
}

/** Those that have a keeper, or are about to. */
export function keptWorkers(): Worker[] {
  return docs("SELECT doc FROM workers WHERE phase IN ('launching', 'running')");
}

export function childrenOf(id: string): Worker[] {
  return docs("SELECT doc FROM workers WHERE parent = ? ORDER BY seq", id);
}

export function countIdleWorkers(): number {
  const sql = `SELECT count(*) FROM workers WHERE phase = 'running' AND NOT json_extract(doc, '$.head')
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE worker = workers.id AND state NOT IN ('done', 'failed'))`;
  return column<number>(sql)[0] ?? 0;
}

/** Closed before `time`, with nothing unread. */
export function workersClosedBefore(time: number): Worker[] {
  const sql = `SELECT doc FROM workers WHERE phase = 'closed' AND closed_at < ?
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE worker = workers.id AND +unread)`;
  return docs(sql, time);
}
