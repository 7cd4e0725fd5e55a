import { HerdError } from "../base/errors";
import type { Env } from "../base/paths";
import { lockWorktree } from "../git/worktree";
import { annotateTask, currentTask } from "../store/tasks";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { watchStore } from "../workers/settle";
import { isActive } from "../workers/state";
import { prepareWorktree } from "../workers/worktrees/prepare";
import { hostOf, worktreeOf } from "../workers/worktrees/records";

/** Returns once the worker's folder is fit to work in: its own worktree, or the one that it was spawned into. */
export async function prepareFolder(worker: Worker, env: Env, signal: AbortSignal): Promise<void> {
  const host = hostOf(worker.cwd);
  if (!host?.worktree) return;
  if (host.id === worker.id) {
    using _ = await lockWorktree(host.worktree, signal);
    say(worker, "Setting up its worktree");
    await prepareWorktree(worker, worktreeOf(worker.id, env) ?? { ...host.worktree, env }, signal);
    say(worker, null);
  } else await awaitHost(host, signal);
  // A tab can open before its folder exists, and herdr shows the folder that the keeper is in.
  if (worker.pane) process.chdir(worker.cwd);
}

async function awaitHost({ id, name }: Worker, signal: AbortSignal): Promise<void> {
  const isReady = (): boolean => getWorker(id)?.worktree?.stage === "ready";
  await watchStore(() => isReady() || !isActive(currentTask(id) ?? { state: null }) || undefined, { signal });
  if (isReady()) return;
  const message = `Its folder is the worktree of ${name}, which is not set up, or has been removed.`;
  throw new HerdError("environment", message, `Spawn it with --after ${name}, or in another folder.`);
}

function say(worker: Worker, activity: string | null): void {
  const task = currentTask(worker.id);
  if (task && isActive(task)) annotateTask(task.id, () => ({ activity }));
}
