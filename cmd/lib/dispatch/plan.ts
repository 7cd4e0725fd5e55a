import { formatDuration } from "../base/duration";
import type { Board } from "./board";
import { isClaimedElsewhere, isClaimedHere } from "./claims";
import type { Context, Wake } from "./context";
import { jobFinder } from "./job";
import { type Intent, isOpen } from "./source";

/** `wait` passes by itself; `leave` needs a person, or is someone else's work. */
export type Step =
  | { action: "start"; intent: Intent; role: string }
  | { action: "wake"; intent: Intent; role: string; wake: Wake }
  | { action: "wait"; intent: Intent; why: string; until?: number }
  | { action: "leave"; intent: Intent; why: string };

/** What to do with each open intent that has no run here, in the order that they get slots. It changes nothing. */
export async function plan(context: Context, board: Board): Promise<Step[]> {
  const findJob = jobFinder(context.config);
  const running = new Set(context.runs.list().map(({ subject }) => subject.intent_id));
  const live = [...board.open.values()].filter(({ id }) => !board.stuck.has(id));
  const waitingParents = new Set(live.map(({ parent }) => parent));

  function stepFor(intent: Intent): Step | Promise<Step> {
    const started = intent.status === "in_progress";
    const stuck = board.stuck.get(intent.id);
    if (started && !stuck && isAnothers(context, intent)) {
      return { action: "wait", intent, why: `It is in progress elsewhere (set by ${intent.setBy || "nobody named"}).` };
    }
    const job = findJob(intent);
    if (typeof job === "string") return { action: "leave", intent, why: job };
    if (stuck) return { action: "leave", intent, why: stuck };
    // A claim of this dispatcher's with no run is one that it was stopped in the middle of.
    const unbegun = isClaimedHere(context, intent) && !(intent.coordinator && context.wakes.get(intent.id));
    if (started && !unbegun) {
      if (waitingParents.has(intent.id)) return { action: "wait", intent, why: WAITS_FOR_CHILDREN };
      return wakeStep(context, board, intent, job.role);
    }
    const needed = intent.dependsOn.find((id) => board.open.has(id));
    return needed
      ? { action: "wait", intent, why: `It waits for ${needed}.` }
      : { action: "start", intent, role: job.role };
  }

  const steps: Step[] = [];
  for (const intent of board.open.values()) if (!running.has(intent.id)) steps.push(await stepFor(intent));
  return steps.sort((a, b) => Number(a.intent.status === "todo") - Number(b.intent.status === "todo"));
}

const WAITS_FOR_CHILDREN = "It waits for its children.";

/** A coordinator is in progress between its sessions too, and is anyone's to wake unless a dispatcher has signed it. */
function isAnothers(context: Context, intent: Intent): boolean {
  return intent.coordinator ? isClaimedElsewhere(context, intent) : !isClaimedHere(context, intent);
}

async function wakeStep({ source, wakes, config }: Context, board: Board, intent: Intent, role: string): Promise<Step> {
  const children = await source.list({ parent: intent.id });
  if (children.some((child) => isOpen(child) && !board.stuck.has(child.id))) {
    return { action: "wait", intent, why: WAITS_FOR_CHILDREN };
  }
  const last = wakes.get(intent.id) ?? { at: 0, children: 0, done: 0, fruitless: 0 };
  const done = children.filter(({ status }) => status === "done").length;
  const until = last.at + config.wakeDebounceMs;
  const at = Date.now();
  if (done <= last.done && children.length <= last.children && at < until) {
    return { action: "wait", intent, until, why: `It has no news, and is woken in ${formatDuration(until - at)}.` };
  }
  const fruitless = done > last.done ? 0 : last.fruitless + 1;
  return { action: "wake", intent, role, wake: { at, children: children.length, done, fruitless } };
}
