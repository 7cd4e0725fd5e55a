import { rmSync } from "node:fs";
import { HerdError } from "../base/errors";
import { isLocked, type Lock, lockPath, tryLock } from "../base/lock";
import type { Env } from "../base/paths";
import { projectOf } from "../base/project";
import { paneRefOf } from "../hosts/herdr/pane";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";

/** Who is asking. Every operation takes one, and by default it is this process. */
export interface Caller {
  owner: string;
  project: string;
  cwd: string;
  env: Env;
  /** The name that its relative names nest under, or "". */
  scope: string;
  /** The head or worker that it runs inside. */
  agent: Worker | null;
}

export interface CallerOption {
  caller?: Caller;
}

export function currentCaller(env: Env = process.env, cwd: string = process.cwd()): Caller {
  const agent = env.HERD_ID ? getWorker(env.HERD_ID) : null;
  const project = projectOf(cwd);
  const pane = paneRefOf(env);
  const place = pane ? `pane:${pane.paneId}@${pane.socket}` : `project:${project}`;
  const owner = env.HERD_OWNER || (agent ? ownerKey(agent) : place);
  return { owner, project, cwd, env, agent, scope: env.HERD_SCOPE || (agent && !agent.head ? agent.name : "") };
}

export function ownerKey(worker: Pick<Worker, "id">): string {
  return `worker:${worker.id}`;
}

/** The owner of what a run of a workflow or of a loop starts, so that the head above it neither takes nor hears of it. */
export function runOwner(runId: string): string {
  return `run:${runId}`;
}

export function isRun(owner: string): boolean {
  return owner.startsWith("run:");
}

/** A run lives for as long as a process holds this. Null if one does already. */
export function holdRun(runId: string): Lock | null {
  // Whoever asks whether it lives holds the lock for a moment.
  return tryLock(lockPath("run", runOwner(runId)), { waitMs: 250 });
}

/** Only for a run that will never be held again. */
export function forgetRun(runId: string): void {
  rmSync(lockPath("run", runOwner(runId)), { force: true });
}

export function isEndedRun(owner: string): boolean {
  return isRun(owner) && !isLocked(lockPath("run", owner));
}

export function isWorker(caller: Caller): caller is Caller & { agent: Worker } {
  return caller.agent !== null && !caller.agent.head;
}

/** A worker commands only the workers under it. Otherwise two could approve each other's requests. */
export function requireAuthority(caller: Caller, target: Worker): void {
  if (!isWorker(caller)) return;
  for (let above = target.parent; above; above = getWorker(above)?.parent ?? null) {
    if (above === caller.agent.id) return;
  }
  throw new HerdError(
    "conflict",
    `${caller.agent.name} is a worker, and ${target.name} is not under it.`,
    "Say what you need in your report, and end it with STATUS: question.",
  );
}
