import { write } from "../store/db";
import { getText, lastTask, setText } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { advance } from "../workers/advance";
import { addTask, type NewTask } from "../workers/create";
import { clearReport, readReport } from "../workers/reports";
import { likelyStatusOf, statusOf } from "../workers/status-line";
import { keepResult } from "../workers/worktrees/changes";

// A task ends once. What an agent goes on to do after that becomes a task of its own, already under way.

/** A person has prompted a finished worker in its tab. Returns the new task's id. */
export function openPromptedTask(worker: Worker, text: string): number {
  keepResult(worker.id);
  clearReport(worker);
  const now = getWorker(worker.id) ?? worker;
  return openTask(
    { ...now, flags: { ...now.flags, check: null, timeoutMs: null } },
    { text, from: now, mode: "reply" },
  );
}

/** Deals with a report that was written again after it was taken. Returns a new task's id if its verdict has changed. */
export function takeRewrite(worker: Worker, task: Task): number | null {
  const [taken, report] = [getText(task.id, "report"), readReport(worker.reportPath)];
  if (taken === null || typeof report !== "string" || report === taken || !statusOf(report)) return null;
  return write(() => {
    if (statusOf(report) === (likelyStatusOf(taken) ?? "done")) setText(task.id, "report", report);
    else if (lastTask(worker.id)?.id === task.id)
      return openTask(getWorker(worker.id) ?? worker, { text: `(It changed its report.) ${task.title}`, from: task });
    return null;
  });
}

function openTask(worker: Worker, task: NewTask): number {
  return write(() => {
    const { id } = addTask(worker, task);
    for (const signal of [{ type: "admitted" }, { type: "sent" }, { type: "turn", prompted: true }] as const)
      advance(id, signal);
    return id;
  });
}
