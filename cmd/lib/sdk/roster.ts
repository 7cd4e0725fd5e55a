import { HerdError } from "../base/errors";
import { currentTask, getTask } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { type Caller, isRun } from "../workers/caller";
import { findWorker, findWorkers } from "../workers/find";
import { fullPattern, hasWildcard } from "../workers/names";
import type { WorkerView } from "../workers/view";
import type { Targets } from "./api";
import { newestAttempt } from "./replay";

// What this process has started. Names are looked up here first: the store also has the namesakes of earlier runs,
// and, on a resume, those that this run has yet to get to.

interface Given {
  workerId: string;
  taskId: number;
  scope: string;
  /** The place of its call among all calls, whichever returned first. */
  order: number;
}

const named = new Map<string, Given>();
const newest = new Map<string, Given>();
const unreported = new Map<number, Given>();
const starting = new Set<Promise<unknown>>();
let calls = 0;

/** Notes the task that `start` gives. */
export async function enrol<T extends WorkerView>(scope: string, start: () => Promise<T>): Promise<T> {
  const order = calls++;
  const enrolled = start().then((view) => {
    const given = { workerId: view.id, taskId: view.taskId ?? 0, scope, order };
    if (!newest.has(view.id)) named.set(view.name, given);
    if (given.taskId >= (newest.get(view.id)?.taskId ?? 0)) newest.set(view.id, given);
    unreported.set(given.taskId, given);
    return view;
  });
  starting.add(enrolled);
  return enrolled.finally(() => starting.delete(enrolled));
}

export function markReported(taskId: number): void {
  unreported.delete(taskId);
}

/** The tasks that were given in this scope or under it, and that no wait has returned. */
export async function unreportedTasks(scope: string): Promise<number[]> {
  await Promise.allSettled(starting);
  return unreported
    .values()
    .filter((given) => scope === "" || `${given.scope}/`.startsWith(`${scope}/`))
    .toArray()
    .sort((a, b) => a.order - b.order)
    .map(({ taskId }) => taskId);
}

/** The newest task that this process gave the worker; else the one that it is on. */
export function taskFor(workerId: string): Task | null {
  const task = getTask(newest.get(workerId)?.taskId ?? 0);
  return task ? newestAttempt(task) : currentTask(workerId);
}

/** For when a worker has been given a task by other means than `enrol`. */
export function forgetTask(workerId: string): void {
  newest.delete(workerId);
}

export async function workersFor(targets: Targets, caller: Caller): Promise<Worker[]> {
  const list = [targets].flat();
  if (list.some((target) => typeof target !== "string" && typeof target?.id !== "string")) {
    throw new HerdError(
      "usage",
      "Workers are given as names, patterns or handles.",
      "Await a spawn to get its handle. Options come second: herd.wait(undefined, { timeout: 60 })",
    );
  }
  // A name may be that of a spawn that was called, and not awaited.
  if (list.some((target) => typeof target === "string")) await Promise.allSettled(starting);
  const workers = list.flatMap((target) => {
    if (typeof target !== "string") return getWorker(target.id) ?? findWorker(target.id, caller);
    if (hasWildcard(target)) return target.startsWith("/") ? findWorkers([target], caller) : matching(target, caller);
    return getWorker(named.get(fullPattern(target, caller.scope))?.workerId ?? "") ?? findWorker(target, caller);
  });
  return [...new Map(workers.map((worker) => [worker.id, worker])).values()];
}

function matching(pattern: string, caller: Caller): Worker[] {
  const glob = new Bun.Glob(fullPattern(pattern, caller.scope));
  const own = [...named]
    .filter(([name]) => glob.match(name))
    .sort(([, a], [, b]) => a.order - b.order)
    .flatMap(([, { workerId }]) => getWorker(workerId) ?? []);
  const others = nearby(pattern, caller).filter(({ name }) => !named.has(name));
  // Such as those of a command that the workflow ran.
  const owned = others.filter(({ owner }) => isRun(owner) && owner === caller.owner);
  const found = own.length + owned.length > 0 ? [...own, ...owned] : others.filter(({ owner }) => !isRun(owner));
  if (found.length > 0) return found;
  throw new HerdError(
    "not_found",
    `No worker of this workflow or of this project matches ${pattern}.`,
    "A list that may be empty can be given as an array of handles. A leading / also covers other workflows' workers.",
  );
}

function nearby(pattern: string, caller: Caller): Worker[] {
  try {
    return findWorkers([pattern], caller);
  } catch (error) {
    if (error instanceof HerdError && error.code === "not_found") return [];
    throw error;
  }
}
