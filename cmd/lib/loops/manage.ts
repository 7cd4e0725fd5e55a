import { rmSync } from "node:fs";
import type { Duration } from "../base/duration";
import { HerdError } from "../base/errors";
import { type Env, existingDirectory } from "../base/paths";
import { herdArgv } from "../base/self";
import { oneLine } from "../base/text";
import { write } from "../store/db";
import { type Caller, type CallerOption, currentCaller, isWorker } from "../workers/caller";
import { taskTimeout } from "../workers/flags";
import { badCron, parseCron } from "./cron";
import { crontabProgram, scheduledCommand, setLine, withCrontab } from "./crontab";
import { type LoopView, loopView } from "./list";
import { parseOnce } from "./once";
import { activeRuns, findLoop, forgetRuns, type Loop, logFolder, loops, type Overlap, updateLoop } from "./records";
import { cronZone, nextTimes } from "./times";

export interface LoopOptions {
  name: string;
  /** A cron expression, such as `0 2 * * *` or `@hourly`. Give this or `onceAt`. */
  schedule?: string;
  /** A time, such as `17:30` or `2030-06-01 09:00`, or a delay, such as `45m`. */
  onceAt?: string | Date;
  /** The program and its arguments. No shell reads them. */
  argv: string[];
  /** The default is the current folder. */
  cwd?: string;
  /** Ends a run that takes longer, with its workers. */
  timeout?: Duration;
  /** How many runs may go on at once. The default is 1. */
  maxConcurrency?: number;
  /** What becomes of a run past that number. The default is `skip`. */
  overlap?: Overlap;
}

export const OVERLAPS: Overlap[] = ["skip", "queue"];

const KEPT = /^(PATH|LANG|XDG_(CONFIG|DATA)_HOME|HERD_REPORT_DIR|CLAUDE_CONFIG_DIR|CODEX_HOME)$/;

/** Records a loop and gives it a crontab line. With no cron it is recorded all the same, as `unscheduled`. */
export async function createLoop(options: LoopOptions & CallerOption): Promise<LoopView> {
  const loop = newLoop(options, notAWorker(options.caller));
  const { name } = loop;
  scheduledCommand(name);
  await withCrontab(async () => {
    if (loops.get(name)) {
      throw new HerdError("conflict", `There is a loop named ${name}.`, `Use another name, or: herd loop rm ${name}`);
    }
    loops.set(name, loop);
    await setLine(name, loop.schedule).catch((error) => {
      loops.delete(name);
      throw error;
    });
  });
  return loopView(name, crontabProgram() !== null);
}

/** No new run starts by the schedule. One that is under way goes on. */
export async function pauseLoop(name: string, { caller }: CallerOption = {}): Promise<LoopView> {
  notAWorker(caller);
  await withCrontab(async () => {
    await setLine(findLoop(name).name, null);
    updateLoop(name, { paused: true });
  });
  return loopView(name, false);
}

/** Also puts back a line that is missing, or that names a herd that has moved. */
export async function resumeLoop(name: string, { caller }: CallerOption = {}): Promise<LoopView> {
  notAWorker(caller);
  await withCrontab(async () => {
    const { schedule, onceAt } = findLoop(name);
    if (onceAt && onceAt <= Date.now()) {
      throw new HerdError("conflict", `The time for ${name} has passed.`, `Run it now with: herd loop run ${name}`);
    }
    await setLine(name, schedule);
    updateLoop(name, { paused: false });
  });
  return loopView(name, crontabProgram() !== null);
}

/** Forgets a loop, with its line, runs and logs. The workers that its runs started stay. */
export async function removeLoop(name: string, { caller }: CallerOption = {}): Promise<void> {
  notAWorker(caller);
  const refuseIfRunning = (): void => {
    if (activeRuns(findLoop(name).name).length === 0) return;
    throw new HerdError("conflict", `${name} is running, so it was not removed.`, `First: herd loop stop ${name}`);
  };
  await withCrontab(async () => {
    refuseIfRunning();
    await setLine(name, null);
    write(() => {
      refuseIfRunning();
      forgetRuns(name, Infinity);
      loops.delete(name);
    });
    rmSync(logFolder(name), { recursive: true, force: true });
  });
}

/** What cron starts is under nobody, so a loop would take a worker past its depth and its authority. */
export function notAWorker(caller: Caller = currentCaller()): Caller {
  if (!isWorker(caller)) return caller;
  throw new HerdError(
    "conflict",
    `${caller.agent.name} is a worker, and may only look at loops.`,
    "Say what you need in your report, and end it with STATUS: question.",
  );
}

/** The argv with its program found on the loop's own PATH. `herd` works even where it is not on that PATH. */
export function resolveArgv({ argv, cwd, env }: Pick<Loop, "argv" | "cwd" | "env">): string[] {
  const [program = "", ...args] = argv;
  const found = Bun.which(program, { PATH: env.PATH ?? "/usr/bin:/bin", cwd });
  if (found) return [found, ...args];
  if (program === "herd") return herdArgv(...args);
  throw new HerdError(
    "not_found",
    `There is no program ${JSON.stringify(oneLine(program, 80))} to run in ${cwd}.`,
    "Give the program and each argument as separate words. For a pipeline, use: -- sh -c '…'",
  );
}

function newLoop(options: LoopOptions, caller: Caller): Loop {
  const { name, argv, maxConcurrency = 1, overlap = "skip" } = options;
  if (typeof name !== "string" || !/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name)) {
    const problem = `${JSON.stringify(oneLine(String(name), 80))} is not a loop's name.`;
    throw new HerdError("usage", problem, "Use up to 64 lower-case letters, digits, - and _, such as nightly.");
  }
  if (!Array.isArray(argv) || argv.length === 0 || argv.some((word) => typeof word !== "string")) {
    throw new HerdError("usage", "A loop needs a command.", "Put it after --, such as: -- herd run nightly.ts");
  }
  if (!Number.isInteger(maxConcurrency) || maxConcurrency < 1) {
    throw new HerdError("usage", "--max-concurrency must be a whole number from 1 up.", "Try --max-concurrency 2.");
  }
  if (!OVERLAPS.includes(overlap))
    throw new HerdError("usage", `--overlap cannot be ${overlap}.`, "Use skip or queue.");
  const place = { argv, cwd: existingDirectory(options.cwd ?? ".", caller.cwd), env: kept(caller.env) };
  const limits = { timeoutMs: taskTimeout(options.timeout), maxConcurrency, overlap };
  const loop = { name, ...timing(options), ...place, ...limits, spent: false, paused: false, last: null };
  resolveArgv(loop);
  return loop;
}

function timing({ schedule, onceAt }: LoopOptions): Pick<Loop, "schedule" | "onceAt"> {
  if (onceAt !== undefined && schedule === undefined) {
    const once = parseOnce(onceAt, cronZone());
    return { schedule: once.schedule, onceAt: once.at };
  }
  if (schedule === undefined || onceAt !== undefined) {
    const hint = 'For example: herd loop create nightly "0 2 * * *" -- herd run nightly.ts';
    throw new HerdError("usage", "A loop needs either a schedule or --once-at.", hint);
  }
  const cron = parseCron(schedule);
  if (nextTimes(cron, Date.now(), cronZone(), 1).length === 0) throw badCron(schedule, "there is no such date");
  return { schedule: cron.text, onceAt: null };
}

function kept(env: Env): Loop["env"] {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && KEPT.test(name) ? [[name, value]] : [])),
  );
}
