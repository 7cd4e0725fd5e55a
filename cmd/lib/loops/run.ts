import { asHerdError, HerdError } from "../base/errors";
import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { type CallerOption, holdRun } from "../workers/caller";
import { randomId } from "../workers/names";
import { watchStore } from "../workers/settle";
import { setLine, withCrontab } from "./crontab";
import { execute, STOPPED } from "./execute";
import { expireRuns } from "./list";
import { notAWorker } from "./manage";
import { LATE_MS } from "./once";
import {
  activeRuns,
  addRun,
  endRun,
  findLoop,
  getRun,
  type Loop,
  type LoopRun,
  saveRun,
  stops,
  updateLoop,
} from "./records";
import { MINUTE_MS } from "./times";

export interface RunOptions extends CallerOption {
  /** Aborting stops the run. */
  signal?: AbortSignal;
  /** Called once it has a record, and before it waits its turn. */
  onRecord?(run: LoopRun): void;
}

/** Each waiting run is a process, and a loop that always overruns would add one at every tick. */
const MOST_QUEUED = 10;
const STOP_MS = 20_000;

/** Runs a loop now, even a paused one, and returns when its command and its workers have ended. */
export async function runLoop(name: string, options: RunOptions = {}): Promise<LoopRun> {
  const caller = notAWorker(options.caller);
  const id = randomId();
  using _ = holdRun(id);
  const [loop, queued] = write(() => {
    const loop = findLoop(name);
    const ahead = activeRuns(name).length;
    const run = addRun(name, id);
    if (ahead < loop.maxConcurrency + (loop.overlap === "queue" ? MOST_QUEUED : 0)) return [loop, run] as const;
    const detail = loop.overlap === "queue" ? `${MOST_QUEUED} runs were queued.` : "An earlier run was still going.";
    return [loop, endRun(run, { state: "skipped", detail })] as const;
  });
  if (queued.endedAt) return queued;
  options.onRecord?.(queued);

  let run = queued;
  try {
    if (!(await turnOf(run, loop, options.signal))) return endRun(run, STOPPED);
    run = saveRun({ ...run, state: "running", startedAt: new Date().toISOString() });
    const { exitCode, ...outcome } = await execute(loop, run, caller, options.signal);
    run = endRun({ ...run, exitCode }, outcome);
  } catch (error) {
    run = endRun(run, { state: "failed", detail: asHerdError(error).message });
  }
  expireRuns([name]);
  return run;
}

/** For a scheduler: null, with no run, if the loop is paused or if this is not its one time. */
export async function runScheduled(name: string, options: RunOptions = {}): Promise<LoopRun | null> {
  const { loop, due } = write(() => {
    const loop = findLoop(name);
    if (!loop.onceAt) return { loop, due: !loop.paused };
    // A cron expression has no year.
    const late = Date.now() - loop.onceAt;
    const due = !loop.paused && !loop.spent && late > -MINUTE_MS && late <= LATE_MS;
    if (due) updateLoop(name, { spent: true });
    return { loop, due };
  });
  const over = loop.onceAt !== null && Date.now() - loop.onceAt > -MINUTE_MS;
  // Whether or not the line can be removed, the run must go ahead.
  const [run, tidied] = await Promise.allSettled([
    due ? runLoop(name, options) : null,
    over && withCrontab(() => setLine(name, null)),
  ]);
  if (run.status === "rejected") throw run.reason;
  if (tidied.status === "rejected") throw tidied.reason;
  return run.value;
}

/** Ends a loop's queued and running runs, or only the one given, with their processes and workers. */
export async function stopLoop(name: string, options: { run?: number } & CallerOption = {}): Promise<LoopRun[]> {
  notAWorker(options.caller);
  const runs = write(() => {
    const chosen = activeRuns(findLoop(name).name).filter(({ run }) => run === (options.run ?? run));
    for (const { id } of chosen) stops.set(id, true);
    ringOnCommit();
    return chosen;
  });
  const over = (): true | undefined => !activeRuns(name).some(({ id }) => stops.get(id)) || undefined;
  if (await watchStore(over, { timeoutMs: STOP_MS })) return runs.map((run) => getRun(name, run.run) ?? run);
  throw new HerdError(
    "timeout",
    `${name} was asked to stop, and has not yet.`,
    "Look for a suspended herd loop run. It will stop as soon as it is continued.",
  );
}

/** Waits until fewer runs are ahead of it than may go on at once. False if it is stopped first. */
async function turnOf(run: LoopRun, loop: Loop, signal?: AbortSignal): Promise<boolean> {
  const check = (): boolean | undefined => {
    if (stops.get(run.id)) return false;
    return activeRuns(loop.name).filter((other) => other.run < run.run).length < loop.maxConcurrency || undefined;
  };
  try {
    return (await watchStore(check, { signal })) === true;
  } catch (error) {
    if (signal?.aborted) return false;
    throw error;
  }
}
