import { loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { tail } from "../base/tail";
import { watchStore } from "../workers/settle";
import { parseCron } from "./cron";
import { loopsInCrontab, scheduledCommand } from "./crontab";
import { LATE_MS } from "./once";
import {
  activeRuns,
  findLoop,
  forgetRuns,
  getRun,
  type Loop,
  type LoopRun,
  loops,
  type Overlap,
  runsNewestFirst,
} from "./records";
import { cronZone, nextTimes } from "./times";

export interface LoopView {
  name: string;
  /** `unscheduled`: it has no crontab line. `finished` and `missed` are for a loop that was to run once. */
  state: "scheduled" | "unscheduled" | "paused" | "finished" | "missed";
  schedule: string | null;
  onceAt: string | null;
  /** The zone that cron reads the schedule in. */
  timeZone: string;
  /** Up to three times. */
  next: string[];
  argv: string[];
  cwd: string;
  timeoutMs: number | null;
  maxConcurrency: number;
  overlap: Overlap;
  /** The shell command that a scheduler is to run. */
  command: string;
  /** Runs that are queued or running. */
  active: LoopRun[];
  last: LoopRun | null;
}

export interface LoopLogOptions {
  /** The run's number. The default is the newest that started. */
  run?: number;
  /** Keep going until the run has ended. */
  follow?: boolean;
  signal?: AbortSignal;
}

const FOLLOW_MS = 100;

export async function listLoops(): Promise<LoopView[]> {
  const names = loops.list().map(({ name }) => name);
  if (names.length === 0) return [];
  const inCrontab = await loopsInCrontab();
  const zone = cronZone();
  expireRuns(names);
  return names.flatMap((name) => (loops.get(name) ? loopView(name, inCrontab.has(name), zone) : []));
}

/** Newest first. */
export function listRuns(name: string, { limit = Infinity }: { limit?: number } = {}): LoopRun[] {
  activeRuns(findLoop(name).name);
  expireRuns([name]);
  return runsNewestFirst(name).take(limit).toArray();
}

export function expireRuns(names: string[]): void {
  const time = Date.now() - loadConfig().retention;
  for (const name of names) forgetRuns(name, time);
}

export function loopView(name: string, inCrontab: boolean, timeZone = cronZone()): LoopView {
  const active = activeRuns(name);
  const loop = findLoop(name);
  const { schedule, onceAt, argv, cwd, timeoutMs, maxConcurrency, overlap, last } = loop;
  const state = stateOf(loop, inCrontab);
  const due = state === "scheduled" || state === "unscheduled";
  const next = !due ? [] : onceAt ? [onceAt] : nextTimes(parseCron(schedule), Date.now(), timeZone, 3);
  const iso = (time: number): string => new Date(time).toISOString();
  return {
    ...{ name, state, schedule: onceAt ? null : schedule, onceAt: onceAt ? iso(onceAt) : null, timeZone },
    ...{ next: next.map(iso), argv, cwd, timeoutMs, maxConcurrency, overlap },
    ...{ command: scheduledCommand(name), active, last },
  };
}

/** A run's output, in pieces, however long it is. */
export async function* readRunLog(name: string, options: LoopLogOptions = {}): AsyncGenerator<string> {
  findLoop(name);
  const { run: number, follow, signal } = options;
  const run = number === undefined ? runsNewestFirst(name).find(({ startedAt }) => startedAt) : getRun(name, number);
  if (!run) {
    const problem = number === undefined ? `${name} has not run yet` : `${name} has no run ${number}`;
    throw new HerdError("not_found", `${problem}.`, `See its runs with: herd loop ls ${name}`);
  }
  const log = tail(run.logPath);
  const decoder = new TextDecoder();
  const ended = (): true | undefined => !activeRuns(name).some(({ id }) => id === run.id) || undefined;
  for (;;) {
    const more = follow && !ended();
    for (const chunk of log.chunks()) yield decoder.decode(chunk, { stream: true });
    if (!more) return;
    await watchStore(ended, { timeoutMs: FOLLOW_MS, signal });
  }
}

function stateOf({ spent, onceAt, paused }: Loop, inCrontab: boolean): LoopView["state"] {
  if (spent) return "finished";
  if (onceAt && Date.now() > onceAt + LATE_MS) return "missed";
  if (paused) return "paused";
  return inCrontab ? "scheduled" : "unscheduled";
}
