import { docs, run } from "./db";

/** JSON records by key, for what is neither a worker nor a task. */
export interface Records<T> {
  get(key: string): T | null;
  set(key: string, value: T): void;
  delete(key: string): void;
  /** In the order of their keys. */
  list(prefix?: string): T[];
}

export function records<T>(space: string): Records<T> {
  return {
    get: (key) => docs<T>("SELECT doc FROM records WHERE space = ? AND key = ?", space, key)[0] ?? null,
    set: (key, value) => void run("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", space, key, JSON.stringify(value)),
    delete: (key) => void run("DELETE FROM records WHERE space = ? AND key = ?", space, key),
    list: (prefix = "") =>
      docs(
        "SELECT doc FROM records WHERE space = ?1 AND key >= ?2 AND key < ?2 || char(1114111) ORDER BY key",
        space,
        prefix,
      ),
  };
}

/** True at most once an hour for each `subject`, and when the clock has been set back. */
export function isSweepDue(subject: string): boolean {
  const marks = records<number>("sweep");
  if (Math.abs(Date.now() - (marks.get(subject) ?? 0)) < 3_600_000) return false;
  marks.set(subject, Date.now());
  return true;
}
