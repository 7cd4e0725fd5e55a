import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { privateDir } from "../base/files";
import { privatePath, stateDir } from "../base/paths";
import { watchFile } from "../base/watch";

// A bell is an empty file that is rewritten after a commit. Waiters share one, and each keeper has its own.

const pending = new Set<string>();

function bellDir(workerId?: string): string {
  return workerId ? privatePath(workerId, "bell") : join(stateDir(), "bell");
}

/** At the end of this transaction, wakes that worker's keeper; with no id, the waiters. */
export function ringOnCommit(workerId?: string): void {
  pending.add(bellDir(workerId));
}

export function ringPending(): void {
  for (const dir of pending) {
    try {
      writeFileSync(join(dir, "ring"), "");
    } catch {
      // Nobody has listened yet, or the disk is full. Listeners also re-read now and then.
    }
  }
  pending.clear();
}

export function listen(rung: () => void, workerId?: string): Disposable {
  return watchFile(join(privateDir(bellDir(workerId)), "ring"), rung);
}
