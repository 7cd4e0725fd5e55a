import { rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { isDirectory, privatePath, stateDir } from "../base/paths";
import { closePane, isLeftover } from "../hosts/herdr/tabs";
import { inboxOf } from "../kinds/message";
import { write } from "../store/db";
import { records } from "../store/records";
import { dependantsOf, getTask, tasksOf } from "../store/tasks";
import type { Worker } from "../store/types";
import { deleteWorker, getWorker, workerNamed, workersClosedBefore } from "../store/workers";
import { type CallerOption, currentCaller, requireAuthority } from "./caller";
import { findWorkers } from "./find";
import { stopWorkers } from "./kill";
import { settle } from "./settle";
import { hasEnded } from "./state";

export interface RemoveOptions {
  /** Also workers that are busy, or whose result nobody has read. */
  force?: boolean;
}

export interface Removed {
  name: string;
  id: string;
  /** The data folder, if the worker left files in it. herd never deletes those. */
  dataDir: string | null;
}

const SWEEP_MS = 3_600_000;

/** Closes workers and forgets them. If any is refused, none is removed. */
export async function remove(patterns: string[], options: RemoveOptions & CallerOption = {}): Promise<Removed[]> {
  const { caller = currentCaller(), force = false } = options;
  await settle();
  const workers = findWorkers(patterns, caller);
  for (const worker of workers) {
    requireAuthority(caller, worker);
    const why = force ? null : reasonToKeep(worker);
    if (why)
      throw new HerdError(
        "conflict",
        `${worker.name} ${why}, so nothing was removed.`,
        "Deal with that first, or add --force.",
      );
  }
  await stopWorkers(
    workers.filter(({ phase }) => phase !== "closed"),
    caller,
  );
  for (const { pane, name, cwd, session, phase } of workers) {
    if (phase === "closed" && pane && (await isLeftover(pane, { label: name, cwd, session }))) await closePane(pane);
  }
  return workers.flatMap(({ id }) => forget(id) ?? []);
}

/** Forgets workers that closed longer ago than `retention`. It looks at most once an hour. */
export function sweep(): void {
  const marks = records<number>("sweep");
  if (Math.abs(Date.now() - (marks.get("at") ?? 0)) < SWEEP_MS) return;
  marks.set("at", Date.now());
  for (const worker of workersClosedBefore(Date.now() - loadConfig().retention)) {
    if (!reasonToKeep(worker)) forget(worker.id);
  }
}

function reasonToKeep(worker: Worker): string | null {
  if (worker.head && worker.phase !== "closed") return "is an open head";
  for (const task of tasksOf(worker.id)) {
    if (!hasEnded(task)) return `is still ${task.state}`;
    if (task.state === "done" && task.news > task.seen) return "has a result that its owner has not read";
    if (dependantsOf(task.id).some(({ id }) => getTask(id)?.state === "queued"))
      return "has a report that a queued task needs";
  }
  return null;
}

function forget(id: string): Removed | null {
  const worker = write(() => {
    const worker = getWorker(id);
    if (worker?.phase !== "closed") return null;
    if (!worker.head && workerNamed(worker.name)?.id === id) rmSync(worker.reportPath, { force: true });
    deleteWorker(id);
    return worker;
  });
  if (!worker) return null;
  for (const dir of [privatePath(id), inboxOf(worker.dataDir)]) rmSync(dir, { recursive: true, force: true });
  removeEmpty(worker.dataDir);
  return { name: worker.name, id, dataDir: isDirectory(worker.dataDir) ? worker.dataDir : null };
}

function removeEmpty(dataDir: string): void {
  try {
    for (let dir = dataDir; dir.startsWith(join(stateDir(), "data/")); dir = dirname(dir)) rmdirSync(dir);
  } catch {
    // It holds something, or was never made.
  }
}
