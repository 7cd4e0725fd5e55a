import type { Env } from "../../base/paths";
import { ancestors } from "../../base/project";
import type { Tree } from "../../git/snapshot";
import { write } from "../../store/db";
import { currentTask } from "../../store/tasks";
import type { Worker, Worktree } from "../../store/types";
import { currentWorkers, getWorker, updateWorker } from "../../store/workers";
import { hasEnded } from "../state";

/** The worker's worktree as the store has it now. */
export function worktreeOf(id: string, env?: Env): Tree | null {
  const worktree = getWorker(id)?.worktree;
  return worktree ? { ...worktree, env } : null;
}

/** Records a change, and returns `tree` with it. What is stored never comes from `tree`, which holds an environment. */
export function updateWorktree(id: string, tree: Tree, change: Partial<Worktree>): Tree {
  write(() => {
    const stored = getWorker(id)?.worktree;
    if (stored) updateWorker(id, { worktree: { ...stored, ...change } });
  });
  return { ...tree, ...change };
}

export const holdsWorktree = ({ worktree }: Worker): boolean => Boolean(worktree) && worktree?.stage !== "removed";

/** The worker whose worktree holds `dir`. A worktree's folder ends in its worker's id. */
export function hostOf(dir: string): Worker | null {
  if (!dir.includes("/worktrees/")) return null;
  for (const folder of ancestors(dir)) {
    const worker = getWorker(folder.slice(folder.lastIndexOf("-") + 1));
    if (worker?.worktree?.path === folder) return worker;
  }
  return null;
}

/** The open workers whose folder is in this worktree: its own, and those spawned with `@name`. */
export function workersIn({ path }: Worktree): Worker[] {
  return currentWorkers().filter(({ cwd, phase }) => phase !== "closed" && `${cwd}/`.startsWith(`${path}/`));
}

export function isBusy({ id, head }: Worker): boolean {
  const task = currentTask(id);
  return head || (task !== null && !hasEnded(task));
}
