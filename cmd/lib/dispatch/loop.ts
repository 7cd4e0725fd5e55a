import { asHerdError } from "../base/errors";
import { alarm } from "../base/watch";
import { listen } from "../store/bells";
import { settle } from "../workers/settle";
import { activity } from "./activity";
import { type Stage, stageOf } from "./conclude";
import type { Context } from "./context";
import { looker } from "./look";
import { isFault } from "./source";
import { strayWorker } from "./worker";

/** How often to look for what rings no bell: a keeper's death, or the end of a pause. */
const TICK_MS = 1000;
const FIRST_BACKOFF_MS = 250;
const TRIES_ONCE = 3;
const LINGER_MS = 5000;

/** Looks at each poll, and whenever a run needs it, until the signal aborts or, with `once`, nothing is left to do. */
export async function loop(context: Context, once: boolean, signal?: AbortSignal): Promise<void> {
  const { ring, sleep } = alarm();
  using cleanup = new DisposableStack();
  cleanup.use(listen(ring));
  signal?.addEventListener("abort", ring);
  cleanup.defer(() => signal?.removeEventListener("abort", ring));

  const look = looker(context);
  const agents = activity(context);
  const stages = (): Stage[] => context.runs.list().map(stageOf);
  const isIdle = (): boolean => stages().every((stage) => stage === "asking");
  let seen = new Set<string>();
  let nextLook = 0;
  let settledAt = 0;
  let reached = false;
  let failures = null as { count: number; message: string } | null;

  while (!signal?.aborted) {
    try {
      if (Math.abs(Date.now() - settledAt) >= TICK_MS) {
        settledAt = Date.now();
        await settle();
      }
      adoptStrays(context);
      agents.catchUp();
      const calls = callsForLook(context);
      // The clock may have been set back.
      const due = Date.now() >= nextLook || nextLook - Date.now() > context.config.pollMs;
      if (due || !calls.isSubsetOf(seen)) {
        seen = calls;
        const wasIdle = isIdle();
        nextLook = await look();
        if (failures) context.log("info", "The dispatcher is working again.");
        [failures, reached] = [null, true];
        // What was running during this look may have made more work ready, so it takes a quiet one to end.
        if (once && isIdle()) {
          if (wasIdle) break;
          nextLook = 0;
        }
        continue;
      }
    } catch (thrown) {
      if (signal?.aborted) break;
      const error = asHerdError(thrown);
      const count: number = (failures?.count ?? 0) + 1;
      const ending = once && !stages().some((stage) => stage === "working" || stage === "reported");
      if ((ending && count >= TRIES_ONCE) || (!reached && isFault(error, "key"))) throw error;
      if (!ending && error.message !== failures?.message) context.log("error", `${error.message} ${error.hint}`);
      failures = { count, message: error.message };
      nextLook = Date.now() + Math.min(FIRST_BACKOFF_MS * 2 ** (count - 1), context.config.pollMs);
    }
    await sleep(Math.min(TICK_MS, nextLook - Date.now()));
  }

  const patience = performance.now() + LINGER_MS;
  for (agents.catchUp(); agents.lingers() && !signal?.aborted && performance.now() < patience; agents.catchUp()) {
    await sleep(TICK_MS);
  }
}

/** One entry for each run that has come to a stage at which there is something to decide. */
function callsForLook({ runs }: Context): Set<string> {
  const calls = runs.list().flatMap((run) => {
    const stage = stageOf(run);
    return stage === "working" || stage === "resting"
      ? []
      : `${run.subject.intent_id} ${run.at} ${run.attempt} ${stage}`;
  });
  return new Set(calls);
}

function adoptStrays(context: Context): void {
  for (const run of context.runs.list()) {
    const stray = run.workerId === null && strayWorker(context, run);
    if (stray) context.runs.set(run.subject.intent_id, { ...run, workerId: stray.id });
  }
}
