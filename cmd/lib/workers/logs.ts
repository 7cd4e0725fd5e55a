import { HerdError } from "../base/errors";
import { privatePath } from "../base/paths";
import { tail } from "../base/tail";
import { herdrPane } from "../hosts/herdr/pane";
import { kindOf } from "../kinds";
import { SHELL_OUTPUT } from "../kinds/shell";
import { followTranscript } from "../kinds/transcript";
import type { Entry } from "../kinds/types";
import { currentTask, getTask, getText, lastDeliveredTask } from "../store/tasks";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { type CallerOption, currentCaller } from "./caller";
import { findWorker } from "./find";
import { settle } from "./settle";
import { hasEnded, isPaused } from "./state";

/** `output` is a piece of a command's output, or the screen of a kind whose transcript herd cannot read. */
export type LogEntry = Exclude<Entry, { type: "usage" }> | { type: "output"; text: string };

export interface LogOptions {
  /** Keep going until the worker has nothing left to do. */
  follow?: boolean;
  signal?: AbortSignal;
}

const FOLLOW_MS = 200;

async function settled(name: string, { caller = currentCaller() }: CallerOption): Promise<Worker> {
  await settle();
  return findWorker(name, caller);
}

/** The whole report of the worker's present task, or of the one named. */
export async function readReportOf(name: string, options: { taskId?: number } & CallerOption = {}): Promise<string> {
  const worker = await settled(name, options);
  const task = options.taskId === undefined ? currentTask(worker.id) : getTask(options.taskId);
  if (task?.workerId !== worker.id) {
    throw new HerdError("not_found", `${worker.name} has no such task.`, `Its tasks' ids are in: herd events ${name}`);
  }
  const report = hasEnded(task) || isPaused(task) ? getText(task.id, "report") : null;
  if (report !== null) return report;
  throw new HerdError(
    "not_found",
    `${worker.name} is ${task.state}, with no report.`,
    `See what it did: herd logs ${name}`,
  );
}

export async function readLastResponse(name: string, options: CallerOption = {}): Promise<string> {
  const worker = await settled(name, options);
  const task = lastDeliveredTask(worker.id);
  let response = task && getText(task.id, "response");
  if (response === null)
    for (const entry of transcriptOf(worker)?.() ?? []) if (entry.type === "response") response = entry.text;
  if (response !== null) return response;
  throw new HerdError(
    "not_found",
    `herd has seen no response from ${worker.name}.`,
    `See what it did: herd logs ${name}`,
  );
}

export async function readScreen(name: string, options: CallerOption = {}): Promise<string> {
  const worker = await settled(name, options);
  if (worker.phase === "running" && worker.pane) return herdrPane(worker.pane).read("text");
  const why = worker.host.type === "herdr" ? "has no tab open" : "is not in a herdr tab";
  throw new HerdError(
    "not_found",
    `${worker.name} ${why}, so it has no screen.`,
    `Read its transcript: herd logs ${name}`,
  );
}

/** The conversation so far, in batches, however long it is. */
export async function* readLog(name: string, options: LogOptions & CallerOption = {}): AsyncGenerator<LogEntry[]> {
  let worker: Worker | null = await settled(name, options);
  const kind = kindOf(worker.kind);
  if (!kind.parse && kind.reportsBy !== "output") {
    yield [{ type: "output", text: await readScreen(worker.id, options) }];
    return;
  }
  let source: string | null | undefined;
  let read: (() => Iterable<Entry | LogEntry>) | null = null;
  // An agent writes its last lines a moment after its report, so the end counts only once it has lasted.
  for (let quiet = 0; worker && quiet < 3; worker = getWorker(worker.id)) {
    const now = kind.parse ? worker.transcript : String(lastDeliveredTask(worker.id)?.id);
    if (now !== source) [source, read] = [now, kind.parse ? transcriptOf(worker) : outputOf(worker)];
    const entries = Iterator.from(read?.() ?? []).filter((entry) => entry.type !== "usage");
    for (let batch = take(entries); batch.length > 0; batch = take(entries)) yield batch;
    if (!options.follow) return;
    const task = currentTask(worker.id);
    quiet = (task ? hasEnded(task) || isPaused(task) : worker.phase === "closed") ? quiet + 1 : 0;
    await Bun.sleep(FOLLOW_MS);
    options.signal?.throwIfAborted();
    await settle();
  }
}

function take<T>(items: Iterator<T>): T[] {
  const batch: T[] = [];
  for (let item = items.next(); !item.done; item = items.next()) if (batch.push(item.value) === 500) break;
  return batch;
}

function transcriptOf({ kind, transcript }: Worker): (() => Iterable<Entry>) | null {
  const { parse } = kindOf(kind);
  return parse && transcript ? followTranscript(transcript, parse) : null;
}

function outputOf(worker: Worker): () => Iterable<LogEntry> {
  const file = tail(privatePath(worker.id, SHELL_OUTPUT));
  const decoder = new TextDecoder();
  return () => file.chunks().map((chunk) => ({ type: "output", text: decoder.decode(chunk, { stream: true }) }));
}
