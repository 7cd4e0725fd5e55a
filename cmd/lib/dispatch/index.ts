import { HerdError } from "../base/errors";
import { lockPath, tryLock } from "../base/lock";
import { isDirectory } from "../base/paths";
import { plural } from "../base/text";
import { readBoard } from "./board";
import type { DispatchConfig } from "./config";
import { type Context, type Logger, newContext } from "./context";
import { appendEvent, subjectOf } from "./events";
import { freeSlots } from "./look";
import { loop } from "./loop";
import { plan } from "./plan";
import type { Source } from "./source";
import { checkAgent, workerName, writeServers } from "./worker";

export { type DispatchConfig, loadDispatchConfig } from "./config";
export type { Logger } from "./context";

export interface DispatchOptions {
  /** Stops the dispatcher. Its workers go on, and the next one takes them up. */
  signal?: AbortSignal;
  /** Return when nothing is ready or running. */
  once?: boolean;
  /** The default is silence. */
  logger?: Logger;
  /** In place of pearscarf. It is closed at the end. */
  source?: Source;
}

export interface Dispatched {
  completed: number;
  failed: number;
  /** Intents that are left for the next dispatcher to settle. */
  inFlight: number;
}

/** Works through intents until it is stopped. */
export async function dispatch(config: DispatchConfig, options: DispatchOptions = {}): Promise<Dispatched> {
  using lock = tryLock(lockPath("dispatch", config.path));
  if (!lock) {
    throw new HerdError(
      "conflict",
      `A dispatcher is already running on ${config.path}.`,
      "Stop that one first; its workers go on. See them with: herd ls",
    );
  }
  const context = await open(config, options);
  const { runs, tally } = context;
  await using _ = { [Symbol.asyncDispose]: () => context.source.close() };
  await checkAgent(context);
  appendEvent(config, "daemon_started", {
    poll_interval_seconds: config.pollMs / 1000,
    max_concurrent_agents: config.maxAgents,
  });
  const left = runs.list().length;
  context.log("info", `Dispatching from ${config.path}${left ? `, and taking up ${plural(left, "intent")}` : ""}.`);
  try {
    await loop(context, options.once ?? false, options.signal);
    return { completed: tally.completed, failed: tally.failed, inFlight: runs.list().length };
  } finally {
    const inFlight = runs.list().length;
    context.emit("daemon_stopping", { in_flight: inFlight });
    context.log("info", `Stopping${inFlight ? `, with ${plural(inFlight, "intent")} left for the next start` : ""}.`);
    // The file stays, less the key, as a worker that is reopened names it.
    if (inFlight === 0) writeServers(context, {});
  }
}

export interface Preview {
  id: string;
  title: string;
  action: "running" | "start" | "wake" | "wait" | "leave";
  detail: string;
}

/** What `dispatch` would do now with each open intent. It claims and starts nothing. */
export async function previewDispatch(config: DispatchConfig, options: DispatchOptions = {}): Promise<Preview[]> {
  const context = await open(config, options);
  try {
    const running = context.runs.list().map(({ subject: { intent_id: id, title } }): Preview => {
      return { id, title, action: "running", detail: `Its worker is ${workerName(id)}.` };
    });
    let free = freeSlots(context);
    const steps = (await plan(context, await readBoard(context.source))).map((step): Preview => {
      const { intent_id: id, title } = subjectOf(step.intent, config.pearscarf.apiKey);
      if ("why" in step) return { id, title, action: step.action, detail: step.why };
      if (free-- > 0) return { id, title, action: step.action, detail: `Its role is ${step.role}.` };
      return { id, title, action: "wait", detail: "It waits for a free slot." };
    });
    return [...running, ...steps];
  } finally {
    await context.source.close();
  }
}

async function open(config: DispatchConfig, { source, signal, logger }: DispatchOptions): Promise<Context> {
  if (!isDirectory(config.rolesDir)) {
    throw new HerdError(
      "usage",
      `The roles folder ${config.rolesDir} does not exist.`,
      "Create it, with a <role>/prompt.md for each role, or set roles.dir.",
    );
  }
  return newContext(config, source ?? (await import("./pearscarf")).pearscarf(config.pearscarf, signal), logger);
}
