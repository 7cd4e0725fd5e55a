import { type Duration, parseDuration } from "../base/duration";
import { HerdError } from "../base/errors";
import { tryLock } from "../base/lock";
import { eventsAfter, lastEventSeq } from "../store/events";
import { currentTask, downstreamOf, getTask, outstandingTasks, tasksNeedingAttention } from "../store/tasks";
import type { HerdEvent, Task } from "../store/types";
import { getWorker } from "../store/workers";
import { type Caller, type CallerOption, currentCaller } from "./caller";
import { findWorkers } from "./find";
import { adoptOrphans, markRead, waitLock } from "./news";
import { settle, watchStore } from "./settle";
import { hasEnded, isPaused, needsAttention } from "./state";
import { viewOf, type WorkerView } from "./view";

export interface WaitOptions {
  /** Return at the first result. */
  any?: boolean;
  timeout?: Duration;
  signal?: AbortSignal;
}

export interface Waited {
  /** Results, and tasks that need attention. */
  results: WorkerView[];
  /** What it covered that has nothing new to show. */
  pending: WorkerView[];
  timedOut: boolean;
  /** Call it once the results are in safe hands. Until then the next wait gives them again. */
  markRead(): void;
}

export interface ProgressOption {
  /** Called at each change in the store, with a way to get the present state of all that is covered. */
  onChange?(views: () => WorkerView[]): void;
}

type Options = WaitOptions & CallerOption & ProgressOption;

/** Which tasks a wait is about. */
interface Coverage {
  /** Whether each piece of news is given once, or the present state every time. */
  once: boolean;
  keys(): (string | number)[];
  /** The key that an event may have changed. */
  keyOf(event: HerdEvent): string | number | undefined;
  load(key: string | number): Task | null;
}

/** Waits for the workers that the patterns mean; with none, for the caller's own news. */
export async function wait(patterns: string[], options: Options = {}): Promise<Waited> {
  const { caller = currentCaller() } = options;
  await settle();
  if (patterns.length === 0) {
    await adoptOrphans(caller);
    return waitFor(newsOf(caller), caller, options);
  }
  const workers = findWorkers(patterns, caller);
  const endless = workers.find((worker) => worker.head || (worker.id === caller.agent?.id && workers.length === 1));
  if (endless) {
    throw new HerdError(
      "usage",
      `${endless.name} is ${endless.head ? "a head" : "you"}, so there is no result to wait for.`,
      "See the workers with: herd ls",
    );
  }
  const ids = new Set(workers.map(({ id }) => id).filter((id) => id !== caller.agent?.id));
  const keyOf = ({ id }: HerdEvent): string | undefined => (ids.has(id) ? id : undefined);
  return waitFor({ once: false, keys: () => [...ids], keyOf, load: (id) => currentTask(String(id)) }, caller, options);
}

/** Waits for these very tasks, whatever their workers are given later. */
export function waitForTasks(taskIds: number[], options: Options = {}): Promise<Waited> {
  const ids = new Set(taskIds);
  const keyOf = ({ taskId = 0 }: HerdEvent): number | undefined => (ids.has(taskId) ? taskId : undefined);
  const coverage = { once: false, keys: () => taskIds, keyOf, load: (id: string | number) => getTask(Number(id)) };
  return waitFor(coverage, options.caller ?? currentCaller(), options);
}

function newsOf({ owner }: Caller): Coverage {
  return {
    once: true,
    keys: () => outstandingTasks(owner).map(({ id }) => id),
    keyOf: ({ taskId }) => taskId,
    load(id) {
      const task = getTask(Number(id));
      return task?.owner === owner ? task : null;
    },
  };
}

/** Events say what to read again. Now and then everything is, as removing a worker leaves no event. */
const REREAD_MS = 5000;

async function waitFor(coverage: Coverage, caller: Caller, options: Options): Promise<Waited> {
  const timeoutMs = options.timeout === undefined ? undefined : parseDuration(options.timeout, "--timeout");
  using _ = tryLock(waitLock(caller.owner), { shared: true, waitMs: 1000 });
  const tasks = new Map<string | number, Task>();
  let cursor = lastEventSeq();
  let rereadAt = 0;
  let results: Task[] = [];

  function refresh(): void {
    const events = eventsAfter(cursor);
    cursor = events.at(-1)?.seq ?? cursor;
    const keys = events.flatMap((event) => coverage.keyOf(event) ?? []);
    if (performance.now() >= rereadAt) {
      rereadAt = performance.now() + REREAD_MS;
      keys.unshift(...tasks.keys(), ...coverage.keys());
    }
    for (const key of new Set(keys)) {
      const task = coverage.load(key);
      if (task) tasks.set(key, task);
      else tasks.delete(key);
    }
  }

  const finished = await watchStore(
    () => {
      refresh();
      options.onChange?.(() => views([...tasks.values()], false));
      const verdict = judge([...tasks.values()], coverage.once, options.any ?? false);
      results = verdict.results;
      return verdict.finished || undefined;
    },
    { timeoutMs, signal: options.signal },
  );
  const given = new Set(results.map(({ id }) => id));
  const pending = [...tasks.values()].filter((task) => !given.has(task.id) && !hasEnded(task));
  return {
    results: views(results, true),
    pending: views(pending, !coverage.once),
    timedOut: !finished,
    markRead: () => markRead(results, caller),
  };
}

function judge(tasks: Task[], once: boolean, any: boolean): { results: Task[]; finished: boolean } {
  const results = tasks.filter((task) => (hasEnded(task) || needsAttention(task)) && (!once || task.news > task.seen));
  const running = new Set(tasks.filter((task) => !hasEnded(task) && !isPaused(task)).map(({ id }) => id));
  // A task that is queued behind one that needs attention would otherwise keep the wait silent for ever.
  const holders = tasks.some(({ state }) => state === "queued") ? tasksNeedingAttention() : [];
  for (const holder of holders) {
    const held = downstreamOf(holder.id).filter((id) => running.has(id));
    if (once && isPaused(holder)) for (const id of held) running.delete(id);
    if (!once && held.length > 0 && !results.some(({ id }) => id === holder.id)) results.push(holder);
  }
  return {
    results,
    finished: running.size === 0 || results.some((task) => any || needsAttention(task) || task.requests.length > 0),
  };
}

function views(tasks: Task[], texts: boolean): WorkerView[] {
  return tasks.flatMap((task) => {
    const worker = getWorker(task.workerId);
    return worker ? viewOf(worker, task, { texts }) : [];
  });
}
