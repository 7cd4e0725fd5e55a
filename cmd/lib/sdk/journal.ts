import { write } from "../store/db";
import { records } from "../store/records";

// A call is known by what it asks for, and by how many calls asked for the same before it. Its place among other calls
// does not count, as that changes from run to run under Promise.all.

export interface Entry<T> {
  /** What the run that is being resumed recorded for this call. */
  earlier: T | null;
  record(value: T): void;
}

export interface Journal {
  entry<T>(call: unknown): Entry<T>;
  /** These count as the workflow's own choice once it goes on to another call. Until then it may be tidying up. */
  noteKilled(taskIds: number[]): void;
  killedByChoice(taskId: number): boolean;
}

export const NO_JOURNAL: Journal = {
  entry: () => ({ earlier: null, record() {} }),
  noteKilled() {},
  killedByChoice: () => false,
};

const entries = records<{ key: string; value: unknown }>("workflow-calls");

/** `onFirst` runs in the transaction of the first record. */
export function openJournal(runId: string, onFirst: () => void): Journal {
  const counts = new Map<string, number>();
  const killed: number[] = [];
  let first = true;
  const set = (key: string, value: unknown): void =>
    write(() => {
      if (first) onFirst();
      first = false;
      entries.set(key, { key, value });
    });

  return {
    entry<T>(call: unknown): Entry<T> {
      for (const id of killed.splice(0)) set(`${runId}/killed/${id}`, true);
      // Only a digest is kept, as a call's `env` may hold secrets.
      const digest = Bun.SHA256.hash(JSON.stringify(call), "base64url");
      const count = (counts.get(digest) ?? 0) + 1;
      counts.set(digest, count);
      const key = `${runId}/call/${digest}/${count}`;
      return { earlier: (entries.get(key)?.value as T) ?? null, record: (value) => set(key, value) };
    },
    noteKilled: (taskIds) => void killed.push(...taskIds),
    killedByChoice: (taskId) => entries.get(`${runId}/killed/${taskId}`) !== null,
  };
}

/** Runs `action`, unless the run that is being resumed already has. */
export async function once<T>(entry: Entry<T>, action: () => T | Promise<T>): Promise<T> {
  if (entry.earlier !== null) return entry.earlier;
  const value = await action();
  entry.record(value);
  return value;
}

export function recordedValues(runId: string): unknown[] {
  return entries.list(`${runId}/call/`).map(({ value }) => value);
}

export function deleteJournal(runId: string): void {
  for (const { key } of entries.list(`${runId}/`)) entries.delete(key);
}
