import { closeSync, constants, copyFileSync, fstatSync, lstatSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decode, privateDir, writePrivate } from "../base/files";
import { LIMITS } from "../base/limits";
import { getText, lastDeliveredTask } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { workersNamed } from "../store/workers";
import { advance } from "./advance";
import { awaitsWorkers } from "./news";
import { restoreReportFolder } from "./report-folder";
import type { Status } from "./state";
import { statusOf } from "./status-line";

export const TOO_LARGE: unique symbol = Symbol("too large");

/** The text of a regular file of this user's. A link, a pipe or a stranger's file is no report. */
export function readReport(path: string): string | typeof TOO_LARGE | null {
  let file: number;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return null;
  }
  try {
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.uid !== process.getuid?.()) return null;
    return stats.size > LIMITS.reportBytes ? TOO_LARGE : decode(readFileSync(file)).replaceAll("\r\n", "\n");
  } finally {
    closeSync(file);
  }
}

/** Whether a report with this status settles its task. `done` must wait for the worker's own workers. */
export function countsNow(worker: Worker, status: Status | null): status is Status {
  return status !== null && !(status === "done" && awaitsWorkers(worker));
}

/** Records the report file if it is complete. Returns its text, complete or not. */
export function takeReport(worker: Worker, task: Task): string | null {
  if (task.stage === "unsent") return null;
  const report = readReport(worker.reportPath);
  if (report === TOO_LARGE) {
    refuseReport(worker, task, worker.reportPath);
    return null;
  }
  const status = report === null ? null : statusOf(report);
  if (countsNow(worker, status)) advance(task.id, { type: "report", taskId: task.id, status }, { report });
  return report;
}

/** Records a report that did not come as a complete file, and writes that file. */
export function fileReport(worker: Worker, task: Task, report: string, status: Status, detail?: string): void {
  try {
    restoreReportFolder(worker);
    rmSync(worker.reportPath, { force: true });
    writePrivate(worker.reportPath, report);
  } catch {
    // The store's copy is the one that counts.
  }
  advance(task.id, { type: "report", taskId: task.id, status, detail }, { report });
}

export function refuseReport(worker: Worker, task: Task, path: string): void {
  const kept = keepAside(worker, path, `report-${task.id}.md`);
  const detail = `Its report is past the limit of ${LIMITS.reportBytes / 2 ** 20} MiB. The whole of it is in ${kept}.`;
  advance(task.id, { type: "report", taskId: task.id, status: "failed", detail });
}

/** Empties the report's place, so that nothing there can answer the next message. Text that the store lacks is kept. */
export function clearReport(worker: Worker): void {
  restoreReportFolder(worker);
  removeReport(worker);
}

export function removeReport(worker: Worker): void {
  if (!lstatSync(worker.reportPath, { throwIfNoEntry: false })) return;
  const text = readReport(worker.reportPath);
  const earlier = workersNamed(worker.name, 2).map(({ id }) => lastDeliveredTask(id));
  if (text && !earlier.some((task) => task && getText(task.id, "report") === text)) {
    keepAside(worker, worker.reportPath, `earlier-report-${Date.now()}.md`);
  }
  rmSync(worker.reportPath, { force: true, recursive: true });
}

function keepAside(worker: Worker, path: string, file: string): string {
  const kept = join(privateDir(worker.dataDir), file);
  copyFileSync(path, kept);
  rmSync(path);
  return kept;
}
