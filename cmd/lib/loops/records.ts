import { rmSync } from "node:fs";
import { join } from "node:path";
import { HerdError } from "../base/errors";
import { didYouMean } from "../base/nearest";
import { stateDir } from "../base/paths";
import { oneLine } from "../base/text";
import { ringOnCommit } from "../store/bells";
import { write } from "../store/db";
import { records } from "../store/records";
import { forgetRun, isEndedRun, runOwner } from "../workers/caller";

export type Overlap = "skip" | "queue";

export interface Loop {
  name: string;
  /** What its crontab line starts with. */
  schedule: string;
  onceAt: number | null;
  /** Whether a loop with `onceAt` has had its turn. */
  spent: boolean;
  paused: boolean;
  argv: string[];
  cwd: string;
  /** PATH, and where settings are kept. Never a secret. */
  env: Record<string, string>;
  timeoutMs: number | null;
  maxConcurrency: number;
  overlap: Overlap;
  /** The run that ended last, of those that started. */
  last: LoopRun | null;
}

export interface LoopRun {
  loop: string;
  run: number;
  id: string;
  /** `lost`: the process that minded it was killed, or the machine restarted. */
  state: "queued" | "running" | "done" | "failed" | "timeout" | "stopped" | "skipped" | "lost";
  detail: string | null;
  exitCode: number | null;
  /** Its workers' names start with this. */
  scope: string;
  logPath: string;
  createdAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

export const loops = records<Loop>("loops");
/** The ids of runs that were asked to stop. */
export const stops = records<true>("loop-stops");
const ended = records<LoopRun>("loop-runs");
const active = records<LoopRun>("loop-active");
/** These outlast a loop, so that a new one of the same name never shares a scope with an old run. */
const numbers = records<{ oldest: number; newest: number }>("loop-numbers");

const keyOf = (name: string, run: number): string => `${name}/${String(run).padStart(10, "0")}`;

export function logFolder(name: string): string {
  return join(stateDir(), "loops", name);
}

export function findLoop(name: string): Loop {
  const loop = loops.get(name);
  if (loop) return loop;
  const names = loops.list().map((each) => each.name);
  const hint = `${didYouMean(name, names)} See them with: herd loop ls`.trim();
  throw new HerdError("not_found", `There is no loop named ${oneLine(name, 64)}.`, hint);
}

export function updateLoop(name: string, change: Partial<Loop>): void {
  write(() => {
    const loop = loops.get(name);
    if (loop) loops.set(name, { ...loop, ...change });
  });
}

/** Call it in a transaction, while holding the run `id`. */
export function addRun(name: string, id: string): LoopRun {
  const { oldest, newest } = numbers.get(name) ?? { oldest: 1, newest: 0 };
  const run = newest + 1;
  numbers.set(name, { oldest, newest: run });
  return saveRun({
    ...{ loop: name, run, id, state: "queued", detail: null, exitCode: null, scope: `${name}/${run}` },
    logPath: join(logFolder(name), `${run}.log`),
    ...{ createdAt: new Date().toISOString(), startedAt: null, endedAt: null },
  });
}

export function saveRun(run: LoopRun): LoopRun {
  write(() => {
    active.set(keyOf(run.loop, run.run), run);
    ringOnCommit();
  });
  return run;
}

export function endRun(before: LoopRun, outcome: Pick<LoopRun, "state" | "detail">): LoopRun {
  const run = { ...before, ...outcome, endedAt: new Date().toISOString() };
  write(() => {
    active.delete(keyOf(run.loop, run.run));
    stops.delete(run.id);
    ended.set(keyOf(run.loop, run.run), run);
    if (run.startedAt) updateLoop(run.loop, { last: run });
    ringOnCommit();
  });
  forgetRun(run.id);
  return run;
}

/** Queued and running, oldest first. Those whose process has died are recorded as lost. */
export function activeRuns(name: string): LoopRun[] {
  const lost = active.list(`${name}/`).filter(({ id }) => isEndedRun(runOwner(id)));
  for (const { run } of lost) {
    write(() => {
      const now = active.get(keyOf(name, run));
      if (now) endRun(now, { state: "lost", detail: "Its process was killed, or the machine restarted." });
    });
  }
  return active.list(`${name}/`);
}

export function getRun(name: string, run: number): LoopRun | null {
  return active.get(keyOf(name, run)) ?? ended.get(keyOf(name, run));
}

export function* runsNewestFirst(name: string): Generator<LoopRun> {
  const { oldest, newest } = numbers.get(name) ?? { oldest: 1, newest: 0 };
  for (let number = newest; number >= oldest; number--) {
    const run = getRun(name, number);
    if (run) yield run;
  }
}

/** Forgets the runs that ended before `time`, with their logs. It reads no further than the first that stays. */
export function forgetRuns(name: string, time: number): void {
  const expired = (number: number): boolean => {
    const run = getRun(name, number);
    return run !== null && run.endedAt !== null && Date.parse(run.endedAt) < time;
  };
  if (!expired(numbers.get(name)?.oldest ?? 1)) return;
  write(() => {
    let { oldest, newest } = numbers.get(name) ?? { oldest: 1, newest: 0 };
    for (; expired(oldest); oldest++) {
      ended.delete(keyOf(name, oldest));
      rmSync(join(logFolder(name), `${oldest}.log`), { force: true });
    }
    numbers.set(name, { oldest, newest });
  });
}
