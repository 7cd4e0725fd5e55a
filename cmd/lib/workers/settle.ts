import { isLocked } from "../base/lock";
import { privatePath } from "../base/paths";
import { alarm } from "../base/watch";
import { listen } from "../store/bells";
import { write } from "../store/db";
import type { Worker } from "../store/types";
import { getWorker, keptWorkers, updateWorker } from "../store/workers";
import { closeWorker } from "./close";
import { discardStrayEnvironments } from "./environment";
import { launch, markLaunching, startQueued } from "./queue";

const LAUNCH_MS = 10_000;
const LAUNCH_TRIES = 3;
const SETTLE_MS = 1000;

/** Held by a worker's keeper for as long as it lives. */
export function keeperLock(workerId: string): string {
  return privatePath(workerId, "keeper.lock");
}

let settling: Promise<void> | null = null;

/** With no daemon, every command does this first: records the keepers that have died, and starts what can start. */
export function settle(): Promise<void> {
  // A workflow may make hundreds of calls at once, and each would probe every keeper.
  settling ??= settleOnce().finally(() => {
    settling = null;
  });
  return settling;
}

async function settleOnce(): Promise<void> {
  discardStrayEnvironments();
  const relaunches = keptWorkers()
    .filter(lacksKeeper)
    .flatMap(({ id }) => write(() => recover(id)));
  await Promise.all(relaunches.map((worker) => launch(worker)));
  await startQueued();
}

export interface WatchOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Calls `check` now and at each change in the store, until it gives a value. Undefined means that time ran out. */
export async function watchStore<T>(check: () => T | undefined, options: WatchOptions = {}): Promise<T | undefined> {
  const { timeoutMs = Infinity, signal } = options;
  const early = check();
  if (early !== undefined) return early;
  const deadline = performance.now() + timeoutMs;
  const { ring, sleep } = alarm();
  using cleanup = new DisposableStack();
  cleanup.use(listen(ring));
  signal?.addEventListener("abort", ring);
  cleanup.defer(() => signal?.removeEventListener("abort", ring));

  let settleAt = performance.now() + SETTLE_MS;
  for (;;) {
    signal?.throwIfAborted();
    const value = check();
    if (value !== undefined || performance.now() >= deadline) return value;
    await sleep(Math.min(settleAt, deadline) - performance.now());
    if (performance.now() >= settleAt) {
      await settle();
      settleAt = performance.now() + SETTLE_MS;
    }
  }
}

function lacksKeeper(worker: Worker): boolean {
  // The clock may have been set back.
  const overdue = worker.phase === "launching" && Math.abs(Date.now() - (worker.launchedAt ?? 0)) > LAUNCH_MS;
  return (worker.phase === "running" || overdue) && !isLocked(keeperLock(worker.id));
}

function recover(id: string): Worker[] {
  const worker = getWorker(id);
  if (!worker || !lacksKeeper(worker)) return [];
  if (worker.phase === "running") {
    closeWorker(id, worker.closing ?? { reason: "lost", detail: "Its keeper was killed, or the machine restarted." });
    return [];
  }
  if (worker.head || worker.missedLaunches + 1 >= LAUNCH_TRIES) {
    closeWorker(id, { reason: "lost", detail: "Its keeper never started." });
    return [];
  }
  // No keeper claimed the record, so no agent has the task. One that comes late will find a newer launch, and leave.
  updateWorker(id, { missedLaunches: worker.missedLaunches + 1 });
  return [markLaunching(worker)];
}
