import { HerdError } from "../base/errors";
import { write } from "../store/db";
import { annotateTask, getTask, getText, tasksOf } from "../store/tasks";
import type { Task } from "../store/types";
import { getWorker, updateWorker, workersNamed } from "../store/workers";
import type { Caller } from "../workers/caller";
import { resume } from "../workers/resume";
import { settle } from "../workers/settle";
import { endedByReport, hasEnded, isPaused } from "../workers/state";
import { session } from "./session";

/** A spawn or a send. It is recorded before it is made, as the process may die at any moment after its commit. */
export interface Step {
  worker: string;
  at: number;
  /** The task that the message was to continue or steer, and its news at the time. */
  joins?: { taskId: number; news: number };
  /** Set once the call has returned. */
  taskId?: number;
}

/** The task that an earlier run's call gave, carried on if it was cut short. Null if the call must be made again. */
export async function replay(step: Step | null, text: string, caller: Caller): Promise<Task | null> {
  if (!step) return null;
  await settle();
  const found = taskOf(step, text);
  if (!found) return null;
  let task = newestAttempt(found);
  if (wasCutShort(task)) {
    try {
      await resume([task.workerId], { caller });
    } catch (error) {
      // It is still open, or its kind cannot reopen a conversation.
      if (!(error instanceof HerdError && error.code === "conflict")) throw error;
    }
    const carried = newestAttempt(getTask(task.id) ?? task);
    if (carried.id === task.id) return null;
    task = carried;
  }
  takeBack(task, caller);
  return task;
}

/** `herd resume` ends a task for good, and adds one with the same text. */
export function newestAttempt(task: Task): Task {
  if (!task.resumed) return task;
  const text = getText(task.id, "task");
  const next = tasksOf(task.workerId).find(({ id }) => id > task.id && getText(id, "task") === text);
  return next ? newestAttempt(next) : task;
}

/** Without `text`, any task that the worker was given since. */
export function taskOf({ worker, at, joins, taskId }: Step, text?: string): Task | null {
  if (taskId) return getTask(taskId);
  if (joins) {
    const task = getTask(joins.taskId);
    return task && isPaused(task) && task.news === joins.news ? null : task;
  }
  const since = workersNamed(worker, 1)
    .flatMap(({ id }) => tasksOf(id))
    .filter(({ createdAt }) => createdAt >= at);
  return since.find(({ id }) => text === undefined || getText(id, "task") === text) ?? null;
}

function wasCutShort(task: Task): boolean {
  return hasEnded(task) && !endedByReport(task) && !session().journal.killedByChoice(task.id);
}

/** While no process held the run, its tasks may have passed to the project. */
function takeBack(task: Task, { owner }: Caller): void {
  if (task.owner === owner) return;
  write(() => {
    annotateTask(task.id, () => ({ owner }));
    if (getWorker(task.workerId)?.owner === task.owner) updateWorker(task.workerId, { owner });
  });
}
