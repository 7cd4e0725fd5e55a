import { HerdError } from "../base/errors";
import { currentTask } from "../store/tasks";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { watchStore } from "./settle";
import { hasEnded } from "./state";

// A report completes a task at once, but the agent may still be committing, or writing a last file.

/** Long enough for an agent's closing words. A turn that lasts longer may be running a server, and never end. */
const PATIENCE_MS = 30_000;

/** Waits while any of them has finished its task and not its turn. Returns one that still has not. */
export async function awaitTurnEnds(workers: Worker[], signal?: AbortSignal): Promise<Worker | undefined> {
  const lingering = (): Worker[] =>
    workers
      .flatMap(({ id }) => getWorker(id) ?? [])
      .filter(({ id, phase, inTurn }) => phase === "running" && inTurn && hasEnded(currentTask(id) ?? { state: null }));
  const asks = ({ id }: Worker): boolean => Boolean(currentTask(id)?.requests.length);
  await watchStore(() => lingering().every(asks) || undefined, { timeoutMs: PATIENCE_MS, signal });
  return lingering()[0];
}

export async function requireTurnEnds(workers: Worker[]): Promise<void> {
  const lingering = await awaitTurnEnds(workers);
  if (lingering) throw new HerdError("conflict", `${lingering.name} ${STILL_AT_WORK}`, whenStillAtWork(lingering));
}

export const STILL_AT_WORK = "has reported, but is still at work.";

export function whenStillAtWork({ id }: Worker): string {
  return `See what it is doing with herd ls ${id}. Try again later, or stop it first: herd kill ${id}`;
}
