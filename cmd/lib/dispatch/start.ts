import { messageOf } from "../base/errors";
import { plural } from "../base/text";
import { write } from "../store/db";
import { claim, isClaimedElsewhere, unmetDependency } from "./claims";
import type { Context, Run } from "./context";
import { subjectOf } from "./events";
import { type Job, jobFinder } from "./job";
import { complete, fail, giveUp, retry } from "./outcome";
import type { Step } from "./plan";
import { type Intent, isOpen } from "./source";
import { checkAgent, startWorker, workerName } from "./worker";

/** Claims an intent and starts its worker. Returns why not, if it turns out not to be ready after all. */
export async function begin(context: Context, step: Step & { role: string }): Promise<string | null> {
  const { config, source } = context;
  const wake = step.action === "wake" ? step.wake : null;
  await checkAgent(context);
  const unmet = wake ? undefined : await unmetDependency(context, step.intent);
  if (unmet) return `It depends on ${unmet}, which is not done.`;
  const intent = await source.get(step.intent.id);
  if (!intent || !Bun.deepEquals(intent, step.intent)) return "It changed before it could be claimed.";
  const job = jobFinder(config)(intent);
  if (typeof job === "string") return job;
  const subject = subjectOf(intent, config.pearscarf.apiKey);
  if (wake && wake.fruitless > config.maxAttempts) {
    await giveUp(context, subject, `It was woken ${plural(config.maxAttempts, "time")} with no child newly done.`);
    return null;
  }
  if (!(await claim(context, intent))) return "Somebody else claimed it at the same moment.";

  const run: Run = { subject, role: job.role, workerId: null, attempt: 1, at: Date.now(), echoed: 0 };
  write(() => {
    context.runs.set(intent.id, run);
    if (intent.coordinator) context.wakes.set(intent.id, wake ?? { at: run.at, children: 0, done: 0, fruitless: 0 });
  });
  context.emit(wake ? "coordinator_woken" : "intent_dispatched", subject);
  for (const wish of job.denied) context.log("warn", `${intent.id} does not get ${wish}.`);
  await attempt(context, run, intent, job);
  return null;
}

/** Makes the attempt that a run has been waiting for. */
export async function beginAgain(context: Context, run: Run): Promise<void> {
  const unmet = await context.source
    .get(run.subject.intent_id)
    .then((intent) => (intent?.status === "todo" ? unmetDependency(context, intent) : undefined));
  const intent = await context.source.get(run.subject.intent_id);
  if (!intent) return fail(context, run.subject, "The intent is gone.");
  if (!isOpen(intent)) return complete(context, run, intent.status);
  const job = unmet ? `It now depends on ${unmet}.` : jobFinder(context.config)(intent);
  if (isClaimedElsewhere(context, intent)) return fail(context, run.subject, takenOver(intent));
  if (typeof job === "string") {
    return intent.status === "todo" ? fail(context, run.subject, job) : giveUp(context, run.subject, job);
  }
  if (!(await claim(context, intent))) return fail(context, run.subject, "Somebody else claimed it.");
  await attempt(context, { ...run, role: job.role }, intent, job);
}

export function takenOver({ setBy }: Intent): string {
  return `Another dispatcher has claimed it (${setBy}).`;
}

async function attempt(context: Context, run: Run, intent: Intent, job: Job): Promise<void> {
  let workerId: string;
  try {
    workerId = await startWorker(context, intent, job, run.attempt);
  } catch (error) {
    return retry(context, run, `Its worker could not be started: ${messageOf(error)}`);
  }
  context.runs.set(intent.id, { ...run, workerId });
  context.log("info", `${workerName(intent.id)} has started, as ${job.role}: ${run.subject.title}`);
}
