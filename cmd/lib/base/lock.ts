import { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "./errors";
import { privateDir } from "./files";
import { stateDir } from "./paths";

// Locks are SQLite's locks on empty files. The kernel drops them when the holder dies, however it dies, and children do
// not inherit them. So a held lock proves life, where a pid may have been given to a stranger.

export type Lock = Disposable;

export interface LockOptions {
  /** Any number of shared holders keep out an exclusive one. */
  shared?: boolean;
  /** Blocks this thread for up to so long. */
  waitMs?: number;
}

// The garbage collector would otherwise close a lock that its holder never mentions again.
const held = new Set<Database>();

/** The lock file for `subject`, such as a repository's path, among the locks for `purpose`. */
export function lockPath(purpose: string, subject: string): string {
  return join(stateDir(), "locks", `${purpose}-${Bun.hash(subject).toString(36)}`);
}

export function tryLock(path: string, { shared = false, waitMs = 0 }: LockOptions = {}): Lock | null {
  privateDir(dirname(path));
  const file = new Database(path);
  try {
    file.run(`PRAGMA busy_timeout = ${waitMs}`);
    if (!shared) file.run("PRAGMA journal_mode = MEMORY");
    file.run(shared ? "BEGIN" : "BEGIN EXCLUSIVE");
    if (shared) file.run("PRAGMA schema_version");
  } catch (error) {
    file.close();
    if (codeOf(error) === "SQLITE_BUSY") return null;
    throw error;
  }
  held.add(file);
  return {
    [Symbol.dispose]() {
      if (held.delete(file)) file.close();
    },
  };
}

/** Waits its turn for an exclusive lock, without blocking the thread. */
export async function lock(path: string, signal?: AbortSignal): Promise<Lock> {
  for (;;) {
    signal?.throwIfAborted();
    const taken = tryLock(path);
    if (taken) return taken;
    await Bun.sleep(5 + Math.random() * 15);
  }
}

/** Whether a live process holds the exclusive lock. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  using probe = tryLock(path, { shared: true });
  return probe === null;
}
