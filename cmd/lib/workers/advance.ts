import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { addEvent } from "../store/events";
import { currentTask, dependantsOf, getTask, saveTask, setText, type TextField, unfinishedNeeds } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { getWorker, updateWorker } from "../store/workers";
import { discardEnvironment } from "./environment";
import { hasEnded, next, type Signal } from "./state";

type Texts = Partial<Record<TextField, string | null>>;

/**
 * Records a signal, its event and what follows for other tasks, in one transaction. `texts` are stored only if the
 * signal applies. Returns the changed task, or null.
 */
export function advance(taskId: number, signal: Signal, texts: Texts = {}): Task | null {
  const before = getTask(taskId);
  // Most signals of a poll change nothing, and need not take the write lock to find that out.
  if (!before || next(before, signal, 0) === before) return null;
  return write(() => {
    const task = record(taskId, signal);
    if (!task) return null;
    for (const [field, body] of Object.entries(texts)) setText(taskId, field as TextField, body);
    if (hasEnded(task) && signal.type !== "requests") release(task);
    return task;
  });
}

export function markClosed(worker: Worker, detail?: string): void {
  updateWorker(worker.id, { phase: "closed", closedAt: Date.now(), closing: null, keeperPid: null, agentName: null });
  addEvent(worker, "closed", { detail });
  discardEnvironment(worker.id);
}

function record(taskId: number, signal: Signal): Task | null {
  const before = getTask(taskId);
  const worker = before && getWorker(before.workerId);
  if (!before || !worker) return null;
  const task = next(before, signal, Date.now());
  if (task === before) return null;
  saveTask(task);
  ringOnCommit(worker.id);
  if (task.state !== before.state || task.news !== before.news) {
    const requests = task.requests.length > 0 ? task.requests.map(({ summary }) => summary.slice(0, 1000)) : undefined;
    addEvent(worker, task.state, {
      taskId,
      reason: task.reason ?? undefined,
      detail: task.detail ?? undefined,
      requests,
    });
    if (task.owner.startsWith("worker:")) ringOnCommit(task.owner.slice("worker:".length));
  }
  if (signal.type === "checked") addEvent(worker, "checked", { taskId, passed: signal.passed });
  if (signal.type === "retrying") addEvent(worker, "retrying", { taskId, detail: signal.detail });
  return task;
}

/** Frees or fails what waited for a task. A loop, as a chain can be thousands long. */
function release(first: Task): void {
  const ended = [first];
  for (const task of ended) {
    const worker = getWorker(task.workerId);
    for (const dependant of dependantsOf(task.id)) {
      // A follow-up runs after a failure too, but makes no sense to an agent that never had the task before it.
      if (task.state === "failed" && (dependant.success || !task.delivered)) {
        const detail = `It was waiting for ${worker?.name}, which failed (${task.reason}).`;
        const failed = record(dependant.id, { type: "ended", reason: "dependency", detail });
        if (failed) ended.push(failed);
      } else if (unfinishedNeeds(dependant.id, 1).length === 0) {
        record(dependant.id, { type: "ready" });
      }
    }
    if (worker?.phase === "queued" && hasEnded(currentTask(worker.id) ?? task)) markClosed(worker);
  }
}
