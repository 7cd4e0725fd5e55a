import { lockPath } from "../base/lock";
import { paneIsGone } from "../hosts/herdr/tabs";
import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { annotateTask, currentTask, outstandingTasks, unreadTasks } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { getWorker, updateWorker } from "../store/workers";
import { type Caller, isEndedRun, isRun, isWorker, ownerKey } from "./caller";
import { nameIn } from "./names";
import { hasEnded, isPaused } from "./state";

// News is a result, or a request for attention. Each piece goes to its task's owner, once.

/** Shared by every wait of an owner. While one runs, nobody needs waking. */
export function waitLock(owner: string): string {
  return lockPath("wait", owner);
}

/** Marks the news that these copies of the tasks held. Looking at another's worker does not take its result. */
export function markRead(tasks: Task[], caller: Caller): void {
  const unread = tasks.filter((task) => task.news > task.seen);
  const mine = [...Map.groupBy(unread, (task) => task.owner)].flatMap(([owner, owned]) =>
    owner === caller.owner || isProject(owner) || isEndedRun(owner) ? owned : [],
  );
  if (mine.length === 0) return;
  write(() => {
    for (const task of mine) {
      annotateTask(task.id, ({ seen }) => ({ seen: Math.max(seen, task.news) }));
      ringOnCommit(task.workerId);
    }
  });
}

/** Unread news that has not woken its owner yet. */
export function unannounced(owner: string): Task[] {
  return unreadTasks(owner).filter((task) => task.news > task.announced);
}

/** The message that wakes an owner. It holds names and states only, and none of a worker's own words. */
export function announce(tasks: Task[], owner: string, scope: string): string {
  write(() => {
    for (const task of tasks) annotateTask(task.id, () => ({ announced: task.news }));
  });
  const items = tasks
    .slice(0, 10)
    .map((task) => `${nameIn(scope, getWorker(task.workerId)?.name ?? "")} (${task.state})`);
  const command = hasRunningTasks(owner) ? "herd-wait --any" : "herd-wait";
  return `There is news from ${items.join(", ")}${tasks.length > 10 ? " and more" : ""}. Run \`${command}\` to read it.`;
}

export function hasRunningTasks(owner: string): boolean {
  return outstandingTasks(owner).some((task) => !hasEnded(task) && !isPaused(task));
}

/** Whether workers of its own are at work, or have news that it has not heard. Until then it cannot be done. */
export function awaitsWorkers(worker: Worker): boolean {
  return hasRunningTasks(ownerKey(worker)) || unannounced(ownerKey(worker)).length > 0;
}

/** Takes over the tasks of this project whose owner is gone. */
export async function adoptOrphans(caller: Caller): Promise<void> {
  // Nobody reads what a run prints as it goes, and it asked only for its own workers.
  if (isWorker(caller) || isRun(caller.owner)) return;
  const others = outstandingTasks().filter((task) => task.owner !== caller.owner);
  for (const [owner, tasks] of Map.groupBy(others, (task) => task.owner)) {
    const near = tasks.filter(
      (task) => task.project === caller.project || getWorker(task.workerId)?.project === caller.project,
    );
    if (near.length === 0 || !(await isGone(owner, caller))) continue;
    write(() => {
      for (const task of near) {
        annotateTask(task.id, (now) => (now.owner === owner ? { owner: caller.owner, announced: 0 } : {}));
        if (getWorker(task.workerId)?.owner === owner) updateWorker(task.workerId, { owner: caller.owner });
      }
    });
  }
}

function isProject(owner: string): boolean {
  return owner.startsWith("project:");
}

async function isGone(owner: string, caller: Caller): Promise<boolean> {
  const [, paneId, socket] = /^pane:(.+?)@(.+)$/s.exec(owner) ?? [];
  if (paneId && socket) return paneIsGone(socket, paneId);
  if (owner.startsWith("worker:")) {
    const worker = getWorker(owner.slice("worker:".length));
    return !worker || worker.phase === "closed" || hasEnded(currentTask(worker.id) ?? { state: null });
  }
  if (isRun(owner)) return isEndedRun(owner);
  // Outside herdr, a person who spawns in one folder may well wait in the worker's.
  return isProject(owner) && isProject(caller.owner);
}
