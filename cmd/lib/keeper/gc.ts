import { LIMITS } from "../base/limits";
import type { Pane } from "../hosts/types";
import type { Agent } from "../kinds/types";
import type { Task, Worker } from "../store/types";
import { countIdleWorkers } from "../store/workers";
import { hasEnded } from "../workers/state";

/** Returns the function that says in how long a worker is due to close: 0 for now, Infinity for not as things stand. */
export function collector(
  worker: Worker,
  agent: Agent,
  pane: Pane | null,
): (task: Task | null, lastTurnAt: number) => Promise<number> {
  const { gc, gcAfterMs } = worker.flags;
  let finished: { taskId: number; crowded: boolean; readAt: number | null } | null = null;

  return async (task, lastTurnAt) => {
    if (gc === "never" || !task || !hasEnded(task)) return Infinity;
    // A long queue would otherwise leave an agent in memory for every task that it ever held.
    if (finished?.taskId !== task.id)
      finished = { taskId: task.id, crowded: countIdleWorkers() > LIMITS.idleWorkers, readAt: null };
    if (task.news === task.seen) finished.readAt ??= performance.now();
    const idleUntil = finished.readAt === null ? Infinity : Math.max(finished.readAt, lastTurnAt) + gcAfterMs;
    const left = gc === "immediate" || finished.crowded ? 0 : idleUntil - performance.now();
    if (left > 0) return left;
    if ((await agent.readiness()) !== "ready") return 250;
    return gc === "auto" && (await pane?.isFocused()) ? 1000 : 0;
  };
}
