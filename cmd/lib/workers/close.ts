import { privatePath } from "../base/paths";
import { kindOf } from "../kinds";
import { SHELL_OUTPUT } from "../kinds/shell";
import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { currentTask, tasksOf } from "../store/tasks";
import type { Ending, Task, Worker } from "../store/types";
import { getWorker, updateWorker } from "../store/workers";
import { advance, markClosed } from "./advance";
import { readReport, takeReport } from "./reports";
import { hasEnded } from "./state";

/** Records that a worker has no agent any more. A report left behind still counts; what is then unfinished fails. */
export function closeWorker(id: string, ending: Ending): void {
  write(() => {
    const worker = getWorker(id);
    if (!worker || worker.phase === "closed") return;
    const current = currentTask(id);
    const partial = current && !hasEnded(current) && leftBehind(worker, current);
    // Newest first, so that each fails for this reason and not because the one before it did.
    for (const task of tasksOf(id).reverse()) {
      const texts = task.id === current?.id && partial ? { report: partial } : {};
      if (!hasEnded(task)) advance(task.id, { type: "ended", ...ending }, texts);
      advance(task.id, { type: "requests", requests: [], screen: null });
    }
    if (getWorker(id)?.phase !== "closed") markClosed(worker, ending.detail);
  });
}

/** Asks a worker's keeper to stop. One that has no keeper yet is closed at once. */
export function requestClose(worker: Worker, ending: Ending): void {
  write(() => {
    if (getWorker(worker.id)?.phase !== "running") return closeWorker(worker.id, ending);
    updateWorker(worker.id, { closing: ending });
    ringOnCommit(worker.id);
  });
}

/** The text that there is so far. A complete report ends the task; a command's output has no verdict without its exit. */
function leftBehind(worker: Worker, task: Task): string | null {
  if (kindOf(worker.kind).reportsBy !== "output") return takeReport(worker, task);
  const output = task.stage === "taken" && readReport(privatePath(worker.id, SHELL_OUTPUT));
  return typeof output === "string" ? output : null;
}
