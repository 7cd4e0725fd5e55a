import { LONGEST_TIMER_MS } from "../base/duration";
import { eventsAfter, lastEventSeq } from "../store/events";
import { downstreamOf, getTask, tasksNeedingAttention } from "../store/tasks";
import { type WatchOptions, watchStore } from "../workers/settle";
import { hasEnded, needsAttention } from "../workers/state";

// A workflow may have a thousand waits at once. With a watch of its own, each would read every event and probe every
// keeper, so they share one.

interface Waiter {
  unfinished: Set<number>;
  any: boolean;
  attention: boolean;
  resolve(ready: boolean): void;
  reject(error: unknown): void;
}

/** Removing a worker leaves no event. */
const REREAD_MS = 5000;

const waiters = new Map<number, Set<Waiter>>();
let watching: AbortController | null = null;

/** Resolves when all of the tasks have ended, or `any`; with `attention`, also when one needs that. False on a timeout. */
export async function untilNews(
  taskIds: number[],
  options: WatchOptions & Pick<Waiter, "any" | "attention">,
): Promise<boolean> {
  const { any, attention, signal, timeoutMs = Infinity } = options;
  signal?.throwIfAborted();
  if (taskIds.length === 0) return true;
  const { promise, resolve, reject } = Promise.withResolvers<boolean>();
  const waiter = { unfinished: new Set(taskIds), any, attention, resolve, reject };
  const abort = (): void => reject(signal?.reason);
  const timer = timeoutMs > LONGEST_TIMER_MS ? undefined : setTimeout(resolve, Math.max(0, timeoutMs), false);
  signal?.addEventListener("abort", abort);
  try {
    for (const id of taskIds) waiters.set(id, (waiters.get(id) ?? new Set()).add(waiter));
    watching ??= watch();
    look(taskIds, true);
    return await promise;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    for (const id of taskIds) if (waiters.get(id)?.delete(waiter) && waiters.get(id)?.size === 0) waiters.delete(id);
    if (waiters.size === 0) {
      watching?.abort();
      watching = null;
    }
  }
}

function watch(): AbortController {
  const controller = new AbortController();
  let cursor = lastEventSeq();
  let rereadAt = performance.now() + REREAD_MS;
  const check = (): undefined => {
    const events = eventsAfter(cursor);
    cursor = events.at(-1)?.seq ?? cursor;
    const reread = performance.now() >= rereadAt;
    if (reread) rereadAt = performance.now() + REREAD_MS;
    const changed = reread ? waiters.keys() : events.map(({ taskId = 0 }) => taskId);
    look(new Set(changed), reread || events.length > 0);
  };
  watchStore(check, { signal: controller.signal }).catch((error) => {
    if (!controller.signal.aborted) for (const each of waiters.values()) for (const { reject } of each) reject(error);
  });
  return controller;
}

function look(taskIds: Iterable<number>, atHolders: boolean): void {
  for (const id of taskIds) {
    const interested = waiters.get(id);
    if (!interested) continue;
    const task = getTask(id);
    for (const waiter of interested) {
      if (task && !hasEnded(task)) {
        if (waiter.attention && needsAttention(task)) waiter.resolve(true);
      } else if (waiter.unfinished.delete(id) && (waiter.any || waiter.unfinished.size === 0)) waiter.resolve(true);
    }
  }
  // A task that is queued behind one that needs attention would otherwise wait in silence.
  for (const id of atHolders ? tasksNeedingAttention().flatMap((holder) => downstreamOf(holder.id)) : []) {
    for (const waiter of waiters.get(id) ?? []) if (waiter.attention && waiter.unfinished.has(id)) waiter.resolve(true);
  }
}
