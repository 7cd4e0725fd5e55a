import { formatDuration, LONGEST_TIMER_MS } from "../base/duration";
import type { Ending, Task } from "../store/types";
import { isActive } from "../workers/state";

/** Returns the function to show the current task to. Time counts only while it is active, on a clock that cannot jump. */
export function deadline(expired: (ending: Ending) => void): (task: Task | null) => void {
  let taskId: number | undefined;
  let usedMs = 0;
  let activeSince: number | null = null;
  let timer: Timer | undefined;

  return function follow(task) {
    const now = performance.now();
    clearTimeout(timer);
    usedMs = task?.id === taskId ? usedMs + now - (activeSince ?? now) : 0;
    taskId = task?.id;
    activeSince = task && isActive(task) ? now : null;
    if (!task?.timeoutMs || activeSince === null) return;
    const left = task.timeoutMs - usedMs;
    if (left > 0) timer = setTimeout(follow, Math.min(left, LONGEST_TIMER_MS), task);
    else expired({ reason: "timeout", detail: `It ran past its limit of ${formatDuration(task.timeoutMs)}.` });
  };
}
