import { rmSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { writePrivate } from "../base/files";
import { LIMITS } from "../base/limits";
import { existingDirectory, privatePath } from "../base/paths";
import { projectOf } from "../base/project";
import { findHost } from "../hosts";
import { configuredKind } from "../kinds";
import type { Kind } from "../kinds/types";
import { write } from "../store/db";
import { addEvent } from "../store/events";
import { currentTask, lastTask } from "../store/tasks";
import type { HostRef, Task, Worker } from "../store/types";
import { getWorker, insertWorker, workerNamed } from "../store/workers";
import { type Caller, type CallerOption, currentCaller, isWorker } from "./caller";
import { requestClose } from "./close";
import { addTask, checkText, newWorker } from "./create";
import { saveEnvironment } from "./environment";
import { findWorker, findWorkers } from "./find";
import { type AgentOptions, flagsFor } from "./flags";
import { awaitClosed } from "./kill";
import { nameIn, newName, numberedName, randomId } from "./names";
import { startQueued } from "./queue";
import { reportFolder } from "./report-folder";
import { findRole } from "./roles";
import { settle } from "./settle";
import { hasEnded } from "./state";
import { viewOfTask, type WorkerView } from "./view";

export interface SpawnOptions extends AgentOptions {
  name: string;
  task: string;
  /** The worker's folder, or `@name` for another worker's. The default is the current one. */
  cwd?: string;
  /** Names or patterns. The task starts when all have succeeded, and is given their reports. */
  after?: string[];
  headless?: boolean;
}

/** The file in a worker's private folder that holds its addition to the system prompt. */
export const SYSTEM_PROMPT = "system.md";

/** Records a worker with its first task, and starts it if it can start. Returns without waiting for the agent. */
export async function spawn(options: SpawnOptions & CallerOption & { mode?: Task["mode"] }): Promise<WorkerView> {
  const { caller = currentCaller() } = options;
  const name = newName(options.name, caller.scope);
  checkText(options.task, "task");
  if ((caller.agent?.depth ?? 0) >= LIMITS.depth) {
    throw new HerdError("conflict", `Workers are limited to ${LIMITS.depth} deep.`, "Do this task yourself.");
  }
  const config = loadConfig();
  const kind = configuredKind(options.kind?.toLowerCase() ?? config.default_kind, config);
  const flags = flagsFor(kind, options, config);
  const system = [options.role === undefined ? "" : findRole(options.role, caller), options.system]
    .filter(Boolean)
    .join("\n\n");
  if (system && kind.reportsBy === "output") {
    throw new HerdError("usage", `The kind ${kind.name} has no system prompt for a role.`, "Leave --role out.");
  }
  const given = options.cwd ?? ".";
  const cwd = given.startsWith("@") ? findWorker(given.slice(1), caller).cwd : existingDirectory(given, caller.cwd);
  const reportPath = join(reportFolder(caller.env), `${name}.md`);
  const [host] = await Promise.all([hostFor(kind, caller, options.headless), settle()]);
  const after = dependencies(options.after ?? [], caller);
  const worker = newWorker(
    { id: randomId(), name, kind: kind.name, cwd, project: projectOf(cwd), flags, host, reportPath },
    caller,
  );

  let task: Task;
  try {
    saveEnvironment(worker.id, caller.env, options.env);
    if (system) writePrivate(privatePath(worker.id, SYSTEM_PROMPT), system);
    task = await claimName(worker, caller, () => {
      insertWorker(worker);
      addEvent(worker, "spawned", { kind: worker.kind, cwd: worker.cwd });
      return addTask(worker, { text: options.task, from: caller, mode: options.mode, after });
    });
  } catch (error) {
    rmSync(privatePath(worker.id), { recursive: true, force: true });
    throw error;
  }
  await startQueued();
  return viewOfTask(task);
}

/** A worker's workers run where it does. */
export async function hostFor(kind: Kind, caller: Caller, headless = false): Promise<HostRef> {
  const detached = headless || (isWorker(caller) && caller.agent.host.type === "headless");
  const host: HostRef = detached ? { type: "headless" } : await findHost(caller.env);
  if (host.type === "herdr" || kind.can.headless) return host;
  throw new HerdError(
    "environment",
    `The kind ${kind.name} runs only in a herdr tab.`,
    "Spawn it inside herdr and without --headless, or use claude, codex or gemini.",
  );
}

function dependencies(patterns: string[], caller: Caller): number[] {
  return findWorkers(patterns, caller).map((worker) => {
    const task = lastTask(worker.id);
    let above = caller.agent;
    while (above && above.id !== worker.id) above = above.parent ? getWorker(above.parent) : null;
    if (task && (!above || hasEnded(task))) return task.id;
    throw new HerdError("conflict", `${worker.name} cannot finish before this task does.`, "Take it out of --after.");
  });
}

/** Runs `record` in a transaction in which the name is free, after closing a finished namesake of the same project. */
async function claimName(worker: Worker, caller: Caller, record: () => Task): Promise<Task> {
  for (;;) {
    const outcome = write(() => {
      const namesake = workerNamed(worker.name);
      if (!namesake || namesake.phase === "closed") return { task: record() };
      const task = currentTask(namesake.id);
      const finished = !namesake.head && task !== null && hasEnded(task);
      if (!finished || namesake.project !== worker.project) {
        throw nameTaken(
          namesake,
          caller,
          finished ? `is open in ${namesake.project}` : `is still ${task?.state ?? "open"}`,
        );
      }
      requestClose(namesake, { reason: "killed", detail: "A new worker took its name." });
      return { namesake };
    });
    if (outcome.task) return outcome.task;
    // It may still be writing to the report's path.
    await awaitClosed([outcome.namesake]);
  }
}

function nameTaken({ name }: Worker, caller: Caller, why: string): HerdError {
  const free = numberedName(name, (candidate) => workerNamed(candidate) !== null);
  return new HerdError(
    "conflict",
    `A worker named ${name} ${why}.`,
    `Use another name, such as ${nameIn(caller.scope, free)}.`,
  );
}
