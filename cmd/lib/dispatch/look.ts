import { LIMITS } from "../base/limits";
import { readBoard } from "./board";
import { conclude, reconsider, stageOf } from "./conclude";
import type { Context } from "./context";
import { plan } from "./plan";
import { isFault } from "./source";
import { begin, beginAgain } from "./start";

/** So many intents given up in a row point to this machine, or its account, and not to the intents. */
const GIVE_UPS = 3;
const HOLD_MS = 15 * 60_000;

/** A few refused calls must not hold up other intents, and a server that refuses all must not get thousands. */
const REFUSALS = 5;

export function freeSlots({ runs, config }: Context): number {
  const stages = runs.list().map(stageOf);
  // One that waits for an answer holds no slot, but it does hold an agent's memory.
  const asking = Math.min(stages.filter((stage) => stage === "asking").length, LIMITS.idleWorkers);
  return config.maxAgents - stages.length + asking;
}

/** Returns the function that settles what has ended and starts what is ready, and says when to call it again. */
export function looker(context: Context): () => Promise<number> {
  const { config, runs, tally } = context;
  let said = new Set<string>();

  return async function look() {
    const refusals: unknown[] = [];
    const notes = new Set<string>();
    const note = (message: string): void => {
      if (!said.has(message)) context.log("warn", message);
      said.add(message);
      notes.add(message);
    };
    const tolerate = (error: unknown): null => {
      if (!isFault(error, "call") || refusals.push(error) >= REFUSALS) throw error;
      return null;
    };

    for (const run of runs.list()) {
      if (["reported", "over"].includes(stageOf(run))) await conclude(context, run).catch(tolerate);
    }
    for (const run of runs.list()) if (stageOf(run) === "due") await beginAgain(context, run).catch(tolerate);
    const board = await readBoard(context.source);
    context.log("debug", `Open intents: ${board.open.size}.`);
    for (const run of runs.list()) {
      if (["reported", "over"].includes(stageOf(run))) continue;
      await reconsider(context, run, board.open.get(run.subject.intent_id)).catch(tolerate);
    }

    let next = Date.now() + config.pollMs;
    const held = tally.gaveUpInARow >= GIVE_UPS && Date.now() < tally.gaveUpAt + HOLD_MS;
    if (held)
      note(`${GIVE_UPS} intents in a row were given up, so none is claimed for 15m. Check Claude, then restart.`);
    let free = held ? 0 : freeSlots(context);
    for (const step of await plan(context, board)) {
      if (step.action === "leave") note(`${step.intent.id} is left alone. ${step.why}`);
      else if (step.action === "wait") next = Math.min(next, step.until ?? next);
      else if (free > 0) {
        const why = await begin(context, step).catch(tolerate);
        if (why) note(`${step.intent.id} was not started. ${why}`);
        free = freeSlots(context);
      }
    }
    said = notes;
    if (refusals.length > 0) throw refusals[0];
    return next;
  };
}
