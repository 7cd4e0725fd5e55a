import { HerdError } from "../base/errors";
import { kindOf } from "../kinds";
import { write } from "../store/db";
import { annotateTask, dependenciesOf, getText, lastTask, setText, tasksOf } from "../store/tasks";
import type { HostRef, Task, Worker } from "../store/types";
import { getWorker, workerNamed } from "../store/workers";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "./caller";
import { addTask } from "./create";
import { findWorkers } from "./find";
import { hasWildcard } from "./names";
import { markRead } from "./news";
import { launch, markLaunching, startQueued } from "./queue";
import { hostToReopen, reopen } from "./reopen";
import { settle } from "./settle";
import { endedByReport } from "./state";
import { likelyStatusOf } from "./status-line";
import { freshView, type WorkerView } from "./view";

/**
 * Reopens closed workers with their conversation, folder and flags, and gives them again what was cut short.
 * A wildcard takes only those cut short by accident, and not those that were killed or had finished.
 */
export async function resume(
  patterns: string[],
  { caller = currentCaller() }: CallerOption = {},
): Promise<WorkerView[]> {
  await settle();
  const named = new Set(
    findWorkers(
      patterns.filter((pattern) => !hasWildcard(pattern)),
      caller,
    ).map(({ id }) => id),
  );
  const chosen = new Map<string, Worker>();
  for (const worker of findWorkers(patterns, caller).toSorted((a, b) => a.createdAt - b.createdAt)) {
    if (named.has(worker.id) && worker.phase !== "closed") {
      throw new HerdError(
        "conflict",
        `${worker.name} is open, so there is nothing to resume.`,
        `To go on, use herd send /${worker.name}`,
      );
    }
    if (named.has(worker.id) || (worker.phase === "closed" && wasAccident(worker, chosen)))
      chosen.set(worker.id, worker);
  }
  // One whose name another has taken must not hold up the rest. Alone, it gets the error that says so.
  const free = [...chosen.values()].filter(({ id, name }) => named.has(id) || workerNamed(name)?.phase === "closed");
  const workers = free.length > 0 ? free : [...chosen.values()];
  for (const worker of workers) requireAuthority(caller, worker);
  const hosts = new Map<string, HostRef>();
  for (const worker of workers) hosts.set(worker.id, await hostToReopen(worker, caller));
  const idle = write(() => workers.flatMap(({ id }) => carryOn(id, hosts.get(id), caller)));
  await Promise.all(idle.map((worker) => launch(worker)));
  await startQueued();
  return [...chosen.values()].map((worker) => freshView(worker));
}

function wasAccident(worker: Worker, resumed: Map<string, Worker>): boolean {
  const [task] = cutShort(worker.id);
  if (!task || (task.delivered && !kindOf(worker.kind).can.resume)) return false;
  if (task.reason !== "dependency") return task.reason === "lost" || task.reason === "exited";
  return dependenciesOf(task.id).every(
    ({ workerId }) => resumed.has(workerId) || lastTask(workerId)?.state !== "failed",
  );
}

/** The tasks that the worker's last closing ended, oldest first. */
function cutShort(workerId: string): Task[] {
  const tasks = tasksOf(workerId);
  const whole = tasks.findLastIndex((task) => task.resumed || endedByReport(task));
  const tail = tasks.slice(whole + 1);
  return tail.slice(
    Math.max(
      0,
      tail.findLastIndex(({ delivered }) => delivered),
    ),
  );
}

/** The report that a task had given when it was cut short: one that awaited its check, or a question. */
function standingReport({ id, stage, delivered }: Task): string | null {
  const report = getText(id, "report");
  const asked = stage === "taken" && likelyStatusOf(report ?? "") === "question";
  // One that was cut short again before it started still holds the report that it was given.
  return stage === "checking" || asked || !delivered ? report : null;
}

/** Returns the worker if it has no task, and so needs a launch of its own. */
function carryOn(id: string, host: HostRef | undefined, caller: Caller): Worker[] {
  const closed = getWorker(id);
  if (closed?.phase !== "closed" || !host) return [];
  if (closed.head && host.type !== "herdr") {
    throw new HerdError("environment", "A head can be resumed only into a herdr tab.", "Use herd-up -- --continue");
  }
  const worker = reopen(closed, host, caller);
  const tasks = cutShort(id);
  markRead(tasks, caller);
  for (const old of tasks) {
    const after = dependenciesOf(old.id).map(
      (needed) => (needed.state === "done" ? needed : (lastTask(needed.workerId) ?? needed)).id,
    );
    const text = getText(old.id, "task") ?? old.title;
    const task = addTask(worker, { text, from: caller, mode: old.mode, after, timeoutMs: old.timeoutMs });
    annotateTask(old.id, () => ({ resumed: true }));
    annotateTask(task.id, () => ({ carriesOn: old.delivered || old.carriesOn }));
    setText(task.id, "message", getText(old.id, "message"));
    setText(task.id, "report", standingReport(old));
  }
  return tasks.length === 0 ? [markLaunching(worker)] : [];
}
