import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../base/config";
import { writePrivate } from "../base/files";
import { stateDir } from "../base/paths";
import { configuredKind } from "../kinds";
import { commandOf } from "../kinds/child";
import { currentTask, tasksOf } from "../store/tasks";
import type { Ending, Task, Worker } from "../store/types";
import { getWorker, workerNamed } from "../store/workers";
import { requestClose } from "../workers/close";
import { withSubtrees } from "../workers/find";
import { flagsFor } from "../workers/flags";
import { awaitClosed, stopWorkers } from "../workers/kill";
import { markRead } from "../workers/news";
import { hostFor, spawn } from "../workers/spawn";
import { hasEnded } from "../workers/state";
import type { Context, Run } from "./context";
import type { Job } from "./job";
import { redact } from "./secret";
import type { Intent } from "./source";

const AGAIN =
  "An earlier attempt at this task was cut short. Look at what it left, in your folder and elsewhere, and repeat " +
  "nothing that is already done.";

export function workerName(intentId: string): string {
  return `dispatch/${/^[a-z0-9][a-z0-9_-]{0,63}$/.test(intentId) ? intentId : Bun.hash(intentId).toString(36)}`;
}

/** Throws if no worker at all could start, so that no intent is claimed for nothing. */
export async function checkAgent({ caller, config }: Context): Promise<void> {
  const settings = loadConfig();
  const kind = configuredKind("claude", settings);
  commandOf({ ...caller, flags: flagsFor(kind, { args: config.agent.args ?? undefined }, settings) });
  await hostFor(kind, caller, config.agent.headless);
}

/** Returns the worker's id. */
export async function startWorker(context: Context, intent: Intent, job: Job, attempt: number): Promise<string> {
  const { config, source, caller } = context;
  const name = workerName(intent.id);
  const cwd = join(config.workspaceDir, intent.id.replace(/[^\w.-]|^\.(?=\.?$)|^$/g, "_"));
  mkdirSync(cwd, { recursive: true });
  const own = config.agent.args ?? configuredKind("claude", loadConfig()).args;
  const args = [`--mcp-config=${writeServers(context, source.servers)}`, `--max-turns=${config.agent.maxTurns}`];
  if (job.budgetUsd !== null) args.push(`--max-budget-usd=${job.budgetUsd}`);
  // Under a trusted folder, a workspace would pass for trusted, with whatever hooks an earlier session left in it.
  if (!own.some((arg) => arg.startsWith("--setting-sources"))) args.push("--setting-sources=user");
  const worker = await spawn({
    ...{ caller, name, cwd, kind: "claude", model: job.model, headless: config.agent.headless, gc: "immediate" },
    task: redact(intent.body, config.pearscarf.apiKey),
    system: [job.prompt, source.briefing(intent, name), attempt > 1 && AGAIN].filter(Boolean).join("\n\n---\n\n"),
    args: [...args, ...own],
    allow: [...Object.keys(source.servers).map((server) => `mcp__${server}`), ...config.agent.allow],
    timeout: `${job.timeoutMs}ms`,
  });
  return worker.id;
}

/** The key reaches Claude in a private file: an argv is public, and the agent's commands get its environment. */
export function writeServers({ id }: Context, mcpServers: object): string {
  const path = join(stateDir(), "dispatch", `${id}.mcp.json`);
  renameSync(writePrivate(`${path}.new`, JSON.stringify({ mcpServers })), path);
  return path;
}

/** A worker for this attempt that the run does not know: the dispatcher died in the spawn, or a person resumed one. */
export function strayWorker({ caller }: Context, run: Run): Worker | null {
  const worker = workerNamed(workerName(run.subject.intent_id));
  const task = worker?.owner === caller.owner ? currentTask(worker.id) : null;
  return worker && task && (worker.createdAt > run.at || !hasEnded(task)) ? worker : null;
}

/** Null if the run has no worker, or it was removed. */
export function sessionOf({ workerId }: Run): { worker: Worker; task: Task } | null {
  const worker = workerId ? getWorker(workerId) : null;
  const task = worker && currentTask(worker.id);
  return worker && task ? { worker, task } : null;
}

/** Returns once neither the run's worker nor any under it can act. */
export async function stopWorker({ caller }: Context, run: Run, ending: Ending): Promise<void> {
  const worker = sessionOf(run)?.worker;
  if (!worker) return;
  const below = withSubtrees([worker], caller).filter(({ id, phase }) => id !== worker.id && phase !== "closed");
  requestClose(worker, ending);
  await Promise.all([awaitClosed([worker]), stopWorkers(below, caller)]);
}

export function markSettled({ caller }: Context, { workerId }: Run): void {
  if (workerId) markRead(tasksOf(workerId), caller);
}
