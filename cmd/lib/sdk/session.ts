import { AsyncLocalStorage } from "node:async_hooks";
import { HerdError } from "../base/errors";
import { type Caller, currentCaller, forgetRun, holdRun, isWorker, runOwner } from "../workers/caller";
import { randomId } from "../workers/names";
import type { Context } from "./api";
import { builtDeclarations } from "./declarations";
import { type Journal, NO_JOURNAL } from "./journal";

/** One process's use of the SDK. */
export interface Session {
  runId: string;
  journal: Journal;
  args: string[];
  resumed: boolean;
}

/** A scope, with what is to be stopped if it throws. */
export interface Frame {
  scope: string;
  above: Frame | undefined;
  /** The workers that it gave a task, each as soon as that is known. */
  started: Promise<string | null>[] | null;
  /** Set once its workers have been stopped for a throw. */
  thrown?: { error: unknown };
}

export const frames = new AsyncLocalStorage<Frame>();

let current: Session | undefined;

/** For `herd run`, which holds the run itself. */
export function beginSession(given: Session): void {
  current = given;
}

/** Imported by any other program, the SDK makes that process a run, with no journal. */
export function session(): Session {
  if (current) return current;
  // A keeper is started as this same executable, which would run the program again, and so on without end.
  if (Bun.isStandaloneExecutable && builtDeclarations() === null) {
    throw new HerdError("environment", "The SDK cannot be compiled into another program.", "Use bun, or herd run.");
  }
  const runId = randomId();
  holdRun(runId);
  process.once("exit", () => forgetRun(runId));
  current = { runId, journal: NO_JOURNAL, args: process.argv.slice(2), resumed: false };
  return current;
}

export function caller(): Caller {
  const base = currentCaller();
  // A worker gives up its slot, and is not taken for stalled, only while tasks that it owns are unfinished.
  const owner = base.env.HERD_OWNER || isWorker(base) ? base.owner : runOwner(session().runId);
  return { ...base, owner, scope: frames.getStore()?.scope ?? base.scope };
}

export function context(): Context {
  const { scope, agent, env } = caller();
  const { args, resumed } = session();
  const [name, run] = env.HERD_LOOP_RUN?.split("/") ?? [];
  return {
    scope,
    worker: agent && { name: agent.name, id: agent.id, dataDir: agent.dataDir, head: agent.head },
    loop: name && run ? { name, run: Number(run) } : null,
    args,
    resumed,
  };
}
