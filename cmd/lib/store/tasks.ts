import type { SQLQueryBindings } from "bun:sqlite";
import { ringOnCommit } from "./bells";
import { column, db, run, write } from "./db";
import type { Task } from "./types";

const ACTIVE = "state IN ('starting', 'working', 'blocked')";
const UNFINISHED = "state IN ('queued', 'starting', 'working', 'blocked', 'question', 'stalled')";

/** `message` is what waits to be delivered, if that is not the task itself. */
export type TextField = "task" | "message" | "report" | "response";

function select(clause: string, ...values: SQLQueryBindings[]): Task[] {
  const rows = db()
    .query(`SELECT id, doc FROM tasks ${clause}`)
    .values(...values);
  return rows.map(([id, doc]) => Object.assign(JSON.parse(doc as string), { id }));
}

export function insertTask(task: Omit<Task, "id">): Task {
  return { ...task, id: run("INSERT INTO tasks (doc) VALUES (?)", JSON.stringify(task)) };
}

export function getTask(id: number): Task | null {
  return select("WHERE id = ?", id)[0] ?? null;
}

export function saveTask({ id, ...task }: Task): void {
  run("UPDATE tasks SET doc = ? WHERE id = ?", JSON.stringify(task), id);
  ringOnCommit();
}

/** For what is no part of the state, such as tokens. The state changes only through `advance`. */
export function annotateTask(id: number, change: (task: Task) => Partial<Task>): void {
  write(() => {
    const task = getTask(id);
    if (task) saveTask({ ...task, ...change(task) });
  });
}

/** Oldest first. */
export function tasksOf(workerId: string): Task[] {
  return select("WHERE worker = ? ORDER BY id", workerId);
}

export function lastTask(workerId: string): Task | null {
  return select("WHERE worker = ? ORDER BY id DESC LIMIT 1", workerId)[0] ?? null;
}

/** The oldest unfinished task, else the newest. */
export function currentTask(workerId: string): Task | null {
  return select(`WHERE worker = ? AND +${UNFINISHED} ORDER BY id LIMIT 1`, workerId)[0] ?? lastTask(workerId);
}

/** Unfinished or unread tasks, oldest first: one owner's, or everyone's. */
export function outstandingTasks(owner?: string): Task[] {
  const owned = owner === undefined ? "" : "AND owner = ?1";
  const ids = `SELECT id FROM tasks WHERE ${UNFINISHED} ${owned} UNION SELECT id FROM tasks WHERE unread ${owned}`;
  return select(`WHERE id IN (${ids}) ORDER BY id`, ...(owner === undefined ? [] : [owner]));
}

export function unreadTasks(owner: string): Task[] {
  return select("WHERE unread AND owner = ?", owner);
}

export function tasksNeedingAttention(): Task[] {
  return select("WHERE state IN ('blocked', 'question', 'stalled')");
}

/** The kind of each task that holds a slot. One that waits for workers of its own holds none. */
export function slotKinds(): string[] {
  return column(`SELECT kind FROM tasks parent WHERE ${ACTIVE} AND NOT EXISTS (
    SELECT 1 FROM tasks WHERE ${UNFINISHED} AND owner = 'worker:' || parent.worker)`);
}

export function readyKinds(): string[] {
  return column("SELECT DISTINCT kind FROM tasks WHERE ready");
}

export function readyTasks(kind: string, limit: number): Task[] {
  return select("WHERE ready AND kind = ? ORDER BY id LIMIT ?", kind, limit);
}

export function countQueued(): number {
  return column<number>("SELECT count(*) FROM tasks WHERE state = 'queued'")[0] ?? 0;
}

/** With `success` the needed task must end `done`; without, it must only end. */
export function addNeed(task: number, needs: number, success: boolean): void {
  run("INSERT OR IGNORE INTO needs VALUES (?, ?, ?)", task, needs, success);
}

/** What it was given with `--after`. */
export function dependenciesOf(task: number): Task[] {
  return select("WHERE id IN (SELECT needs FROM needs WHERE task = ? AND success) ORDER BY id", task);
}

export function unfinishedNeeds(task: number, limit = -1): Task[] {
  return select(`WHERE id IN (SELECT needs FROM needs WHERE task = ?) AND +${UNFINISHED} LIMIT ?`, task, limit);
}

export function dependantsOf(task: number): { id: number; success: number }[] {
  return db()
    .query<{ id: number; success: number }, [number]>("SELECT task AS id, success FROM needs WHERE needs = ?")
    .all(task);
}

/** Every task that waits for this one, however indirectly. */
export function downstreamOf(task: number): number[] {
  const sql = `WITH RECURSIVE waiting (id) AS (
    SELECT task FROM needs WHERE needs = ? UNION SELECT task FROM needs JOIN waiting ON needs.needs = waiting.id
  ) SELECT id FROM waiting`;
  return column(sql, task);
}

export function getText(task: number, field: TextField): string | null {
  return column<string>("SELECT body FROM texts WHERE task = ? AND field = ?", task, field)[0] ?? null;
}

export function setText(task: number, field: TextField, body: string | null): void {
  if (body === null) run("DELETE FROM texts WHERE task = ? AND field = ?", task, field);
  else run("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", task, field, body);
}

export function lastDeliveredTask(workerId: string): Task | null {
  return select("WHERE worker = ? AND json_extract(doc, '$.delivered') ORDER BY id DESC LIMIT 1", workerId)[0] ?? null;
}
