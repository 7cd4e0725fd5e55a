import { rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { isDirectory, privatePath, stateDir } from "../base/paths";
import { inboxOf } from "../kinds/message";
import { write } from "../store/db";
import { isSweepDue } from "../store/records";
import { dependantsOf, getTask, tasksOf } from "../store/tasks";
import type { Worker } from "../store/types";
import { deleteWorker, getWorker, workerNamed, workersClosedBefore } from "../store/workers";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "./caller";
import { findWorkers } from "./find";
import { stopWorkers } from "./kill";
import { nameIn } from "./names";
import { removeReport } from "./reports";
import { settle } from "./settle";
import { endedByReport, hasEnded } from "./state";
import { requireTurnEnds } from "./turn-end";
import { reasonToKeepWorktree, releaseWorktree, type Saved } from "./worktrees/release";

export interface RemoveOptions {
  /** Also workers that are busy, or whose result nobody has read. Unlanded work is saved under a git ref first. */
  force?: boolean;
}

export interface Removed {
  name: string;
  id: string;
  /** The data folder, if the worker left files in it. herd never deletes those. */
  dataDir: string | null;
  saved: Saved | null;
}

/** Closes workers and forgets them. If any is refused, none is removed. */
export async function remove(patterns: string[], options: RemoveOptions & CallerOption = {}): Promise<Removed[]> {
  const { caller = currentCaller(), force = false } = options;
  await settle();
  const workers = findWorkers(patterns, caller);
  if (!force) await requireTurnEnds(workers);
  for (const worker of workers) {
    requireAuthority(caller, worker);
    const why = force ? null : reasonToKeep(worker);
    if (why)
      throw new HerdError(
        "conflict",
        `${worker.name} ${why}, so nothing was removed.`,
        "Deal with that first, or add --force.",
      );
    const held = force ? null : reasonToKeepWorktree(worker, caller.env);
    if (held) throw worktreeHeld(worker, held, caller);
  }
  await stopWorkers(workers, caller);
  const removed: Removed[] = [];
  for (const worker of workers) {
    const { released, saved } = await releaseWorktree(worker, { save: true, env: caller.env });
    const forgotten = (released || force) && forget(worker.id);
    if (forgotten) removed.push({ ...forgotten, saved });
  }
  return removed;
}

function worktreeHeld({ name }: Worker, { why, list }: { why: string; list: string }, caller: Caller): HerdError {
  const hint = `Land it with herd merge ${nameIn(caller.scope, name)}, or add --force, which saves it under a git ref.`;
  const message = `${name} ${why}, so nothing was removed${list ? `:${list}` : "."}`;
  return new HerdError("conflict", message, list ? hint : "Wait for that first.");
}

/** Forgets workers that closed longer ago than `retention`, unless they hold unlanded work. It looks at most once an hour. */
export async function sweep(): Promise<void> {
  if (!isSweepDue("workers")) return;
  for (const worker of workersClosedBefore(Date.now() - loadConfig().retention)) {
    if (!reasonToKeep(worker) && (await releaseWorktree(worker, { save: false })).released) forget(worker.id);
  }
}

function reasonToKeep(worker: Worker): string | null {
  if (worker.head && worker.phase !== "closed") return "is an open head";
  for (const task of tasksOf(worker.id)) {
    if (!hasEnded(task)) return `is still ${task.state}`;
    if (endedByReport(task) && task.news > task.seen) return "has a result that its owner has not read";
    if (dependantsOf(task.id).some(({ id }) => getTask(id)?.state === "queued"))
      return "has a report that a queued task needs";
  }
  return null;
}

function forget(id: string): Omit<Removed, "saved"> | null {
  const worker = write(() => {
    const worker = getWorker(id);
    if (worker?.phase !== "closed") return null;
    if (!worker.head && workerNamed(worker.name)?.id === id) removeReport(worker);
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
