import { isLocked } from "../base/lock";
import { sendSignal } from "../base/process";
import { closeLeftovers } from "../hosts/herdr/leftovers";
import { write } from "../store/db";
import { tasksOf } from "../store/tasks";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "./caller";
import { requestClose } from "./close";
import { findWorkers, withSubtrees } from "./find";
import { markRead } from "./news";
import { startQueued } from "./queue";
import { keeperLock, settle, watchStore } from "./settle";
import { hasEnded } from "./state";
import { freshView, type WorkerView } from "./view";

const STOP_MS = 6000;

export interface KillOptions {
  /** Sees the workers first, and can call it off. */
  confirm?(workers: WorkerView[]): boolean | Promise<boolean>;
}

/** Stops the workers and all under them, and returns those that were open. Their conversations can be reopened. */
export async function kill(patterns: string[], options: KillOptions & CallerOption = {}): Promise<WorkerView[]> {
  const { caller = currentCaller(), confirm } = options;
  await settle();
  const named = withSubtrees(findWorkers(patterns, caller), caller);
  const workers = named.filter(({ phase }) => phase !== "closed");
  const views = (): WorkerView[] => workers.map((worker) => freshView(worker, { texts: false }));
  for (const worker of workers) requireAuthority(caller, worker);
  if (confirm && !(await confirm(views()))) return [];
  await stopWorkers(named, caller);
  return workers.map((worker) => freshView(worker));
}

/** Closes those that are open, and the tabs that a herdr restart brought back for any. */
export async function stopWorkers(named: Worker[], caller: Caller): Promise<void> {
  const workers = named.filter(({ phase }) => phase !== "closed");
  const unfinished = workers.flatMap(({ id }) => tasksOf(id)).filter((task) => !hasEnded(task));
  write(() => {
    // Newest first, so that a task is `killed` before the one that it waits for can fail it.
    for (const worker of workers.toSorted((a, b) => b.createdAt - a.createdAt)) {
      requestClose(worker, { reason: "killed", detail: "It was stopped with herd kill." });
    }
  });
  await awaitClosed(workers);
  await closeLeftovers(
    named.flatMap(({ panes = [], name, cwd, session }) => panes.map((pane) => ({ pane, label: name, cwd, session }))),
  );
  // That a task was killed is no news to whoever killed it.
  const ids = new Set(unfinished.map(({ id }) => id));
  const ended = workers.flatMap(({ id }) => tasksOf(id)).filter((task) => ids.has(task.id) && task.reason === "killed");
  markRead(ended, caller);
  await startQueued();
}

/** Waits for workers that were asked to close. A keeper that does not answer is killed, which ends its agent too. */
export async function awaitClosed(workers: Worker[]): Promise<void> {
  let closing = workers;
  const closed = (): true | undefined => {
    closing = closing.flatMap(({ id }) => getWorker(id) ?? []).filter((worker) => worker.closing !== null);
    return closing.length === 0 || undefined;
  };
  while (!(await watchStore(closed, { timeoutMs: STOP_MS }))) {
    for (const { id, keeperPid } of closing)
      if (keeperPid && isLocked(keeperLock(id))) sendSignal(keeperPid, "SIGKILL");
  }
}
