import { join } from "node:path";
import { HerdError } from "../base/errors";
import { writePrivate } from "../base/files";
import { LIMITS } from "../base/limits";
import { tryLock } from "../base/lock";
import { existingDirectory, privatePath } from "../base/paths";
import { projectOf } from "../base/project";
import { worktreeLock } from "../git/worktree";
import { findHost } from "../hosts";
import { checkedConfig, configuredKind } from "../kinds";
import type { Kind } from "../kinds/types";
import { addEvent } from "../store/events";
import { currentTask, downstreamOf, lastTask } from "../store/tasks";
import type { HostRef, Task, Worker } from "../store/types";
import { getWorker, insertWorker } from "../store/workers";
import { type Caller, type CallerOption, currentCaller, isWorker } from "./caller";
import { claimName } from "./claim-name";
import { addTask, checkText, newWorker } from "./create";
import { discardStrayEnvironments, saveEnvironment } from "./environment";
import { findWorker, findWorkers } from "./find";
import { type AgentOptions, flagsFor } from "./flags";
import { newName, randomId } from "./names";
import { startQueued } from "./queue";
import { reportFolder } from "./report-folder";
import { findRole } from "./roles";
import { settle } from "./settle";
import { hasEnded } from "./state";
import { verdictOf } from "./verdict";
import { viewOfTask, type WorkerView } from "./view";
import { type WorktreeOptions, withWorktree } from "./worktrees/plan";
import { reserveWorktree } from "./worktrees/prepare";
import { hostOf, worktreeOf } from "./worktrees/records";

export interface SpawnOptions extends AgentOptions, WorktreeOptions {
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
  const config = checkedConfig();
  const kind = configuredKind(options.kind?.toLowerCase() ?? config.default_kind, config);
  const stray = options.worktree ? undefined : (["base", "setup"] as const).find((flag) => options[flag]);
  if (stray) throw new HerdError("usage", `--${stray} is for a worker with a worktree.`, "Add --worktree.");
  const { cwd, project } = folderFor(options.cwd ?? ".", caller);
  const defaults = config.projects[project];
  // A question changes nothing that the project's check could judge.
  const check = options.check ?? (options.mode === "ask" ? undefined : defaults?.check);
  const flags = flagsFor(kind, { ...options, check }, config);
  const system = [options.role === undefined ? "" : findRole(options.role, caller), options.system]
    .filter(Boolean)
    .join("\n\n");
  if (system && kind.reportsBy === "output") {
    throw new HerdError("usage", `The kind ${kind.name} has no system prompt for a role.`, "Leave --role out.");
  }
  const reportPath = join(reportFolder(caller.env), `${name}.md`);
  const [host] = await Promise.all([hostFor(kind, caller, options.headless), settle()]);
  const earlier = findWorkers(options.after ?? [], caller);
  const after = dependencies(earlier, caller);
  const plain = newWorker({ id: randomId(), name, kind: kind.name, cwd, project, flags, host, reportPath }, caller);
  const setup = (options.setup ?? defaults?.setup) || null;
  const worker = options.worktree
    ? withWorktree(plain, { base: options.base, setup, after: earlier, host: hostOf(cwd), env: caller.env })
    : plain;

  const task = await claimName(worker, caller, () => {
    saveEnvironment(worker.id, caller.env, options.env);
    if (system) writePrivate(privatePath(worker.id, SYSTEM_PROMPT), system);
    insertWorker(worker);
    addEvent(worker, "spawned", { kind: worker.kind, cwd: worker.cwd });
    return addTask(worker, { text: options.task, from: caller, mode: options.mode, after });
  }).finally(discardStrayEnvironments);
  if (task.ready) await reserve(worker, caller);
  await startQueued();
  return viewOfTask(task);
}

function folderFor(given: string, caller: Caller): Pick<Worker, "cwd" | "project"> {
  if (!given.startsWith("@")) {
    const cwd = existingDirectory(given, caller.cwd);
    return { cwd, project: projectOf(cwd) };
  }
  const { name, cwd, project, worktree } = findWorker(given.slice(1), caller);
  if (worktree?.stage !== "removed") return { cwd, project };
  throw new HerdError("usage", `The worktree of ${name} has been removed.`, `Use ${worktree.origin} instead.`);
}

/** The branch and the folder exist when spawn returns. The slow part, writing the files, is the keeper's. */
async function reserve(worker: Worker, caller: Caller): Promise<void> {
  if (!worker.worktree) return;
  // A keeper that another process has started may be there first.
  using lock = tryLock(worktreeLock(worker.worktree));
  const tree = lock && worktreeOf(worker.id, caller.env);
  // The keeper tries again, and then fails the task with git's words.
  if (tree?.stage === "planned") await reserveWorktree(worker, tree).catch(() => {});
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

function dependencies(workers: Worker[], caller: Caller): number[] {
  // The tasks of the caller and of those above it cannot end before this one, nor can any that wait for them.
  const later = new Set<number>();
  for (let above = caller.agent; above; above = above.parent ? getWorker(above.parent) : null) {
    const task = currentTask(above.id);
    if (task && !hasEnded(task)) for (const id of [task.id, ...downstreamOf(task.id)]) later.add(id);
  }
  return workers.map((worker) => {
    const task = verdictOf(worker.id, lastTask(worker.id));
    if (task && !later.has(task.id)) return task.id;
    throw new HerdError("conflict", `${worker.name} cannot finish before this task does.`, "Take it out of --after.");
  });
}
