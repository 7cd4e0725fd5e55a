import { commitSnapshot, fileChanges, repoOf, snapshot, startOf, totalOf } from "../../git/snapshot";
import { annotateTask, dependantsOf, getTask, lastDeliveredTask } from "../../store/tasks";
import type { Changes, Task, Worker } from "../../store/types";
import { getWorker } from "../../store/workers";
import { hasEnded } from "../state";

/** A result is worth more than its count, which a huge folder that nothing ignores could hold up for minutes. */
const COUNT_MS = 5000;

/** What the worktree held when the task ended. Whoever first wants it, the keeper or a wait, counts and records it. */
export function changesOf({ worktree }: Worker, task: Task): Changes | null {
  if (task.changes !== undefined || !worktree || !hasEnded(task) || !task.delivered) return task.changes ?? null;
  const recorded = getTask(task.id)?.changes;
  if (recorded !== undefined || worktree.stage !== "ready") return recorded ?? null;
  let changes: Changes | null = null;
  try {
    const { head, tree } = snapshot(worktree, COUNT_MS);
    changes = totalOf(fileChanges(repoOf(worktree), startOf(worktree, head), tree));
  } catch {
    // `herd diff` says what is wrong.
  }
  annotateTask(task.id, (now) => ({ changes: now.changes ?? changes }));
  return changes;
}

/** Call it before a worker is given more to do. Those that are yet to start from its last result must not get that too. */
export function keepResult(workerId: string): void {
  const worktree = getWorker(workerId)?.worktree;
  if (!worktree) return;
  const task = lastDeliveredTask(workerId);
  if (task?.state !== "done" || task.result) return;
  const follows = ({ id }: { id: number }): boolean => {
    const dependant = getTask(id);
    return dependant !== null && getWorker(dependant.workerId)?.worktree?.follows === workerId;
  };
  if (!dependantsOf(task.id).some(follows)) return;
  try {
    const result = commitSnapshot(worktree, snapshot(worktree));
    annotateTask(task.id, () => ({ result }));
  } catch {
    // The dependant meets the same fault, and fails with git's words.
  }
}
