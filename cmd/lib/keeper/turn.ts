import { formatDuration } from "../base/duration";
import { LIMITS } from "../base/limits";
import { lastLines, oneLine } from "../base/text";
import type { Kind, TurnEnd } from "../kinds/types";
import { getTask } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { advance } from "../workers/advance";
import { ownerKey } from "../workers/caller";
import { awaitsWorkers, hasRunningTasks } from "../workers/news";
import { countsNow, fileReport, readReport, refuseReport, TOO_LARGE, takeReport } from "../workers/reports";
import { isActive } from "../workers/state";
import { likelyStatusOf, statusOf } from "../workers/status-line";
import { reminder } from "./prompts";

const RETRIES = 3;

/** What the keeper does after a turn that left its task unfinished. */
export type Sequel =
  | { type: "remind"; text: string }
  | { type: "retry"; pauseMs: number }
  /** `result` is that of a command, which has nothing more to do when they have ended. */
  | { type: "await-workers"; result?: TurnEnd["result"] }
  | { type: "await-commands"; commands: string };

/** Records what the end of a turn means for the task that the agent had. */
export function concludeTurn(worker: Worker, kind: Kind, given: Task, end: TurnEnd): Sequel | null {
  if (given.stage === "unsent") return null;
  if (kind.reportsBy === "output") {
    if (end.result?.failure === null && hasRunningTasks(ownerKey(worker))) return waitForWorkers(given, end.result);
    if (end.result) concludeCommand(worker, given, end.result);
    return null;
  }
  const file = takeReport(worker, given);
  const written = file?.trim() ? file : null;
  const task = getTask(given.id);
  if (!task || !isActive(task) || task.stage === "checking") return null;

  const message = end.message?.slice(0, LIMITS.reportBytes) ?? "";
  if (end.error) return concludeError(worker, task, end.error);
  if (end.interrupted) return stall(task, "Its turn was interrupted.");
  const status = statusOf(message);
  if (countsNow(worker, status)) {
    // An agent that wrote its report and then said the last line in chat has given one report, in two places.
    fileReport(worker, task, written ? `${written.trimEnd()}\n\n${message}` : message, status);
    return null;
  }
  if (awaitsWorkers(worker)) return waitForWorkers(task);
  const commands = oneLine(end.background?.join(", ") ?? "", 200);
  if (task.mode !== "report" ? message !== "" : written && !commands) {
    const report = (task.mode === "report" && written) || message;
    const said = task.mode === "report" ? likelyStatusOf(`${report}\n${message}`) : null;
    fileReport(worker, task, report, said ?? "done");
    return null;
  }
  if (task.mode === "report" && end.remindable && !task.reminded) {
    advance(task.id, { type: "reminded" });
    return { type: "remind", text: reminder(worker, kind, commands !== "") };
  }
  if (commands) {
    advance(task.id, { type: "waiting", detail: `Waiting for its background command: ${commands}` });
    return { type: "await-commands", commands };
  }
  return stall(task, `Its turn ended with no report.${message ? ` Its last words:\n${lastLines(message, 20)}` : ""}`);
}

function waitForWorkers(task: Task, result?: TurnEnd["result"]): Sequel {
  advance(task.id, { type: "waiting", detail: "Waiting for its own workers." });
  return { type: "await-workers", result };
}

export function concludeCommand(worker: Worker, task: Task, { path, failure }: NonNullable<TurnEnd["result"]>): void {
  const output = readReport(path);
  if (output === TOO_LARGE) refuseReport(worker, task, path);
  else fileReport(worker, task, output ?? "", failure ? "failed" : "done", failure ?? undefined);
}

function concludeError(worker: Worker, task: Task, error: NonNullable<TurnEnd["error"]>): Sequel | null {
  const words = lastLines(error.text, 20);
  if (!error.transient || task.retries >= RETRIES) return stall(task, words);
  const pauseMs = worker.flags.retryPauseMs * 3 ** task.retries;
  advance(task.id, { type: "retrying", detail: `Trying again in ${formatDuration(pauseMs)}, after: ${words}` });
  return { type: "retry", pauseMs };
}

function stall(task: Task, detail: string): null {
  advance(task.id, { type: "stalled", detail });
  return null;
}
