import { kindOf } from "../kinds";
import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { currentTask, tasksOf } from "../store/tasks";
import type { Ending, Worker } from "../store/types";
import { getWorker, updateWorker } from "../store/workers";
import { advance, markClosed } from "./advance";
import { takeReport } from "./reports";
import { hasEnded } from "./state";

/** Records that a worker has no agent any more. A report left behind still counts; what is then unfinished fails. */
export function closeWorker(id: string, ending: Ending): void {
  write(() => {
    const worker = getWorker(id);
    if (!worker || worker.phase === "closed") return;
    const current = currentTask(id);
    const partial =
      current && !hasEnded(current) && kindOf(worker.kind).reportsBy !== "output" && takeReport(worker, current);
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
