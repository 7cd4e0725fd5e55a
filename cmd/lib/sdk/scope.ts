import { HerdError } from "../base/errors";
import { getWorker } from "../store/workers";
import { kill } from "../workers/kill";
import { newName } from "../workers/names";
import type { ScopeOptions } from "./api";
import { once } from "./journal";
import { known } from "./options";
import { caller, type Frame, frames, session } from "./session";

export async function scope<T>(
  name: string,
  body: (scope: string) => T | Promise<T>,
  options: ScopeOptions = {},
): Promise<T> {
  if (typeof name !== "string" || typeof body !== "function") {
    throw new HerdError(
      "usage",
      "herd.scope takes a name and a function.",
      'Write herd.scope("review", async () => {…})',
    );
  }
  const { killOnThrow = false } = known("scope", options);
  const outer = caller();
  const fresh = newName(name, outer.scope);
  const full = name.includes("{rand}")
    ? await once(session().journal.entry<string>(["scope", outer.scope, name]), () => fresh)
    : fresh;
  const frame: Frame = { scope: full, above: frames.getStore(), started: killOnThrow ? [] : null };
  try {
    return await frames.run(frame, body, full);
  } catch (error) {
    if (!frame.started) throw error;
    frame.thrown = { error };
    // Promise.all gives up at the first rejection, while other spawns are still under way.
    const ids = (await Promise.all(frame.started)).flatMap((id) => (id && getWorker(id) ? id : []));
    await kill(ids, { caller: outer });
    throw error;
  }
}

/** Runs a call that gives a worker a task, so that each scope around it can stop that worker. */
export async function inScope<T extends { id: string }>(start: () => Promise<T>): Promise<T> {
  const around: Frame[] = [];
  for (let frame = frames.getStore(); frame; frame = frame.above) around.push(frame);
  // A branch that outlives its scope's throw would start workers that nothing stops.
  const thrown = around.find((frame) => frame.thrown)?.thrown;
  if (thrown) throw thrown.error;
  const starting = start();
  const id = starting.then(
    (worker) => worker.id,
    () => null,
  );
  for (const frame of around) frame.started?.push(id);
  return starting;
}
