import { formatDuration } from "../base/duration";
import { oneLine, plural } from "../base/text";
import { write } from "../store/db";
import { signature } from "./claims";
import type { Context, Run } from "./context";
import type { Subject } from "./events";
import { redact } from "./secret";
import { markSettled } from "./worker";

// The ways in which a session ends. Each writes its event before it lets go of the run, so a crash cannot lose one.

const LONGEST_PAUSE_MS = 3_600_000;

export function complete(context: Context, run: Run, status: string): void {
  context.emit("intent_completed", { ...run.subject, final_status: status });
  context.log("info", `${run.subject.intent_id} is ${status}.`);
  context.tally.completed++;
  if (status === "done") context.tally.gaveUpInARow = 0;
  forget(context, run.subject);
}

export function pause(context: Context, run: Run): void {
  context.emit("coordinator_paused", run.subject);
  context.log("info", `${run.subject.intent_id} waits for its children.`);
  context.tally.gaveUpInARow = 0;
  markSettled(context, run);
  context.runs.delete(run.subject.intent_id);
}

export function fail(context: Context, subject: Subject, reason: string, sequel = ""): void {
  const error = brief(context, reason);
  context.emit("intent_failed", { ...subject, error });
  context.log("error", `${subject.intent_id} failed: ${error} ${sequel}`.trimEnd());
  context.tally.failed++;
  forget(context, subject);
}

/** The intent must have been read just now, and found open. */
export async function giveUp(context: Context, subject: Subject, reason: string): Promise<void> {
  await context.source.setStatus(subject.intent_id, "in_progress", signature(context, `gave up: ${reason}`));
  fail(context, subject, reason, "It stays in_progress; set it to todo to try again.");
}

/** As for `giveUp`, the intent must have been read just now. */
export async function retry(context: Context, run: Run, reason: string): Promise<void> {
  const { config, tally } = context;
  const { subject, attempt } = run;
  if (attempt >= config.maxAttempts) {
    await giveUp(context, subject, `${plural(attempt, "attempt")} failed. ${reason}`);
    Object.assign(tally, { gaveUpInARow: tally.gaveUpInARow + 1, gaveUpAt: Date.now() });
    return;
  }
  const error = brief(context, reason);
  const pauseMs = Math.min(config.retryPauseMs * 2 ** Math.min(attempt - 1, 30), LONGEST_PAUSE_MS);
  context.emit("intent_retrying", { ...subject, error, attempt });
  context.log("warn", `${subject.intent_id} is tried again in ${formatDuration(pauseMs)}: ${error}`);
  markSettled(context, run);
  context.runs.set(subject.intent_id, {
    ...run,
    workerId: null,
    attempt: attempt + 1,
    at: Date.now() + pauseMs,
    echoed: 0,
  });
}

function brief({ config }: Context, reason: string): string {
  return oneLine(redact(reason, config.pearscarf.apiKey), 500);
}

function forget(context: Context, { intent_id }: Subject): void {
  write(() => {
    const run = context.runs.get(intent_id);
    if (run) markSettled(context, run);
    context.runs.delete(intent_id);
    context.wakes.delete(intent_id);
  });
}
