import { getText } from "../store/tasks";
import type { Task } from "../store/types";
import { hasEnded } from "../workers/state";
import { isClaimedElsewhere, signature } from "./claims";
import type { Context, Run } from "./context";
import { complete, fail, giveUp, pause, retry } from "./outcome";
import { type Intent, isOpen } from "./source";
import { takenOver } from "./start";
import { sessionOf, stopWorker, workerName } from "./worker";

/** How long an agent that has reported may go on with its turn, in which it may still set the status. */
const LAST_WORDS_MS = 30_000;

/** A limit that the user set is not got round by starting again. */
const LIMIT_REACHED = /^Reached maximum (number of turns|budget)/;

/** `reported`: it has, and its turn goes on. `asking`: it has paused with a question. */
export type Stage = "resting" | "due" | "working" | "asking" | "reported" | "over";

export function stageOf(run: Run): Stage {
  if (run.workerId === null) return Date.now() < run.at ? "resting" : "due";
  const session = sessionOf(run);
  if (!session || session.task.state === "stalled") return "over";
  const { worker, task } = session;
  if (!hasEnded(task)) return task.state === "question" ? "asking" : "working";
  return worker.phase !== "closed" && Date.now() - (task.endedAt ?? 0) < LAST_WORDS_MS ? "reported" : "over";
}

/** Settles a run whose worker has reported or stopped. */
export async function conclude(context: Context, run: Run): Promise<void> {
  const over = stageOf(run) === "over";
  // First, so that the agent cannot set the status between the read below and a write.
  if (over)
    await stopWorker(context, run, { reason: "exited", detail: sessionOf(run)?.task.detail ?? "It had ended." });
  const intent = await context.source.get(run.subject.intent_id);
  if (intent && !isOpen(intent)) return complete(context, run, intent.status);
  if (!over) return;
  if (!intent) return fail(context, run.subject, "The intent is gone.");
  if (isClaimedElsewhere(context, intent)) return fail(context, run.subject, takenOver(intent));
  await decide(context, run, intent, sessionOf(run)?.task);
}

/** For an intent that its agent left open. */
async function decide(context: Context, run: Run, intent: Intent, task: Task | undefined): Promise<void> {
  if (!task) return giveUp(context, run.subject, "Its worker was removed.");
  const detail = task.detail ?? `Its worker failed (${task.reason}).`;
  if (task.reason === "killed" || LIMIT_REACHED.test(detail)) return giveUp(context, run.subject, detail);
  if (task.state !== "done" && task.reason !== "reported") return retry(context, run, detail);
  if (intent.status === "todo") return retry(context, run, "It was put back to todo.");
  if (task.state === "failed") {
    const reason = `Its worker reported failure: ${getText(task.id, "report") ?? detail}`;
    await context.source.setStatus(intent.id, "cancelled", signature(context, `cancelled it. ${reason}`));
    return fail(context, run.subject, reason);
  }
  if (intent.coordinator) return pause(context, run);
  await context.source.setStatus(intent.id, "done", signature(context));
  complete(context, run, "done");
}

/** Ends a run under way whose intent was cancelled or taken over. `listed` is that intent, if the poll found it open. */
export async function reconsider(context: Context, run: Run, listed: Intent | undefined): Promise<void> {
  const intent = listed ?? (await context.source.get(run.subject.intent_id));
  if (intent && !isClaimedElsewhere(context, intent)) {
    if (isOpen(intent)) return;
    // An agent that has closed its own intent still has its report to write.
    const finishing = intent.status === "done" || [workerName(intent.id), run.role].includes(intent.setBy);
    if (finishing && stageOf(run) === "working") return;
    await stopWorker(context, run, { reason: "killed", detail: `Its intent is ${intent.status}.` });
    return complete(context, run, intent.status);
  }
  const detail = intent ? takenOver(intent) : "The intent is gone.";
  await stopWorker(context, run, { reason: "killed", detail });
  fail(context, run.subject, detail);
}
