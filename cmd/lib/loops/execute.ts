import { appendFileSync } from "node:fs";
import { formatDuration } from "../base/duration";
import { existingDirectory, stateDir } from "../base/paths";
import { describeExit, endGroup, startLogged } from "../base/process";
import { currentTask, outstandingTasks, unreadTasks } from "../store/tasks";
import type { Worker } from "../store/types";
import { currentWorkers } from "../store/workers";
import { type Caller, currentCaller, runOwner } from "../workers/caller";
import { withSubtrees } from "../workers/find";
import { stopWorkers } from "../workers/kill";
import { markRead } from "../workers/news";
import { watchStore } from "../workers/settle";
import { hasEnded, needsAttention } from "../workers/state";
import { viewOfTask } from "../workers/view";
import { resolveArgv } from "./manage";
import { type Loop, type LoopRun, saveRun, stops } from "./records";

type Outcome = Pick<LoopRun, "state" | "detail">;

export const STOPPED: Outcome = { state: "stopped", detail: "It was stopped." };

/** Runs the command, and then stays for the workers that it left running, so that the limits cover them too. */
export async function execute(
  loop: Loop,
  run: LoopRun,
  starter: Caller,
  signal?: AbortSignal,
): Promise<Outcome & Pick<LoopRun, "exitCode">> {
  const cwd = existingDirectory(loop.cwd);
  const own = { HERD_HOME: stateDir(), HERD_OWNER: runOwner(run.id), HERD_SCOPE: run.scope, HERD_LOOP_RUN: run.scope };
  const caller = currentCaller({ ...starter.env, ...loop.env, ...own, PWD: cwd }, cwd);
  const deadline = performance.now() + (loop.timeoutMs ?? Infinity);
  const child = startLogged(resolveArgv(loop), { cwd, env: caller.env, log: run.logPath });
  const exited = new AbortController();
  child.ended.then(() => exited.abort());

  const timedOut: Outcome = {
    state: "timeout",
    detail: `It ran for more than ${formatDuration(loop.timeoutMs ?? 0)}.`,
  };
  /** Null if `finished` comes true, or `also` aborts, before the run is cut short. */
  async function cutShort(finished: () => boolean, also: AbortSignal[]): Promise<Outcome | null> {
    const either = AbortSignal.any(signal ? [signal, ...also] : also);
    const check = (): Outcome | null | undefined => (stops.get(run.id) ? STOPPED : finished() ? null : undefined);
    try {
      const outcome = await watchStore(check, { signal: either, timeoutMs: deadline - performance.now() });
      return outcome === undefined ? timedOut : outcome;
    } catch (error) {
      if (either.aborted) return signal?.aborted ? STOPPED : null;
      await endGroup(child.process);
      throw error;
    }
  }

  const cut = (await cutShort(() => false, [exited.signal])) ?? (await cutShort(workersEnded(run, caller), []));
  if (cut) {
    await endGroup(child.process);
    await child.ended;
    await stopWorkers(openWorkers(run, caller), caller);
  }
  const failed = logResults(run, caller);
  const { exitCode } = child.process;
  if (cut) return { ...cut, exitCode };
  if (exitCode !== 0) return { state: "failed", detail: `Its command ${describeExit(child.process)}.`, exitCode };
  if (failed.length > 0) return { state: "failed", detail: `${failed.slice(0, 5).join(", ")} failed.`, exitCode };
  return { state: "done", detail: null, exitCode };
}

/** The check that none of its tasks is unfinished. It keeps the run's record saying what it waits for. */
function workersEnded(run: LoopRun, { owner }: Caller): () => boolean {
  let said: string | null = null;
  return () => {
    const unfinished = outstandingTasks(owner).filter((task) => !hasEnded(task));
    const stuck = unfinished.find(needsAttention);
    const detail = stuck ? `${viewOfTask(stuck, { texts: false }).name} needs attention.` : null;
    if (detail !== said) said = saveRun({ ...run, detail }).detail;
    return unfinished.length === 0;
  };
}

function openWorkers({ scope }: LoopRun, caller: Caller): Worker[] {
  const isOurs = ({ id, name, owner }: Worker): boolean =>
    name.startsWith(`${scope}/`) || owner === caller.owner || currentTask(id)?.owner === caller.owner;
  return withSubtrees(currentWorkers().filter(isOurs), caller).filter(({ phase, head }) => phase !== "closed" && !head);
}

/** Puts the results that the command did not read into the log. Returns the names of those that failed. */
function logResults(run: LoopRun, caller: Caller): string[] {
  const tasks = unreadTasks(caller.owner).filter(hasEnded);
  const failed = tasks.flatMap((task) => {
    const { name, state, reason, detail, report } = viewOfTask(task);
    const text = [detail, report?.trimEnd()].filter(Boolean).join("\n").replace(/^/gm, "│ ");
    appendFileSync(run.logPath, `\n== ${name}: ${state}${reason ? ` (${reason})` : ""}\n${text}\n`);
    return state === "failed" ? name : [];
  });
  markRead(tasks, caller);
  return failed;
}
