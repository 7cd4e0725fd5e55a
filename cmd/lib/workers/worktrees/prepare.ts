import { mkdirSync } from "node:fs";
import { runCommand } from "../../base/command";
import { HerdError } from "../../base/errors";
import { type Env, isDirectory, privatePath } from "../../base/paths";
import { oneLine } from "../../base/text";
import { commitLeftovers, disorderIn, unmergedFiles } from "../../git/commit";
import { copyIncluded } from "../../git/include";
import { branchRef, commitOf } from "../../git/run";
import { commitSnapshot, hasFiles, repoOf, snapshot, type Tree } from "../../git/snapshot";
import { fill, freeBranch, lockRepo, lockWorktree, register } from "../../git/worktree";
import { currentTask, dependenciesOf, tasksOf } from "../../store/tasks";
import type { Worker } from "../../store/types";
import { getWorker } from "../../store/workers";
import { awaitTurnEnds } from "../turn-end";
import { isBusy, updateWorktree, worktreeOf } from "./records";

// Each step is recorded once it is done, and can be done twice. So after a crash the next launch takes it from there.

/** Gives a worker its branch and an empty folder, unless it has them. A landed one starts anew from its target. */
export async function reserveWorktree(worker: Worker, given: Tree): Promise<Tree> {
  let tree = given;
  const fresh = tree.stage === "planned" || tree.stage === "removed";
  if (!fresh && tree.stage !== "empty" && isDirectory(tree.path)) return tree;
  using _ = await lockRepo(tree.repo);
  const base = (tree.stage === "removed" && targetTip(tree)) || tree.base;
  const branch = fresh ? freeBranch(repoOf(tree), worker.name, worker.id) : tree.branch;
  tree = updateWorktree(worker.id, tree, { stage: "empty", branch, base });
  await register(tree);
  mkdirSync(worker.cwd, { recursive: true });
  return tree;
}

/** Brings a worktree to where its worker can start. Hold its lock. */
export async function prepareWorktree(worker: Worker, given: Tree, signal?: AbortSignal): Promise<Tree> {
  let tree = await reserveWorktree(worker, given);
  if (tree.stage === "empty") {
    const base = tree.follows && (await baseFrom(tree.follows, worker, tree.env, signal));
    await fill(tree, base || "HEAD", signal);
    tree = updateWorktree(worker.id, tree, { stage: "filled", follows: null, base: base || tree.base });
  }
  if (tree.stage === "ready") return tree;
  await copyIncluded(tree, signal);
  mkdirSync(worker.cwd, { recursive: true });
  const failure = await runSetup(worker, tree, signal);
  if (failure === null) return updateWorktree(worker.id, tree, { stage: "ready" });
  throw new HerdError("failed", `Its set-up failed.\n$ ${tree.setup}\n${failure}`, "");
}

/** The end of its output, if it fails. */
export async function runSetup(worker: Worker, tree: Tree, signal?: AbortSignal): Promise<string | null> {
  if (!tree.setup) return null;
  const log = privatePath(worker.id, "setup.log");
  const { passed, output } = await runCommand(tree.setup, { cwd: worker.cwd, env: tree.env ?? {}, log, signal });
  return passed ? null : output;
}

/** For the commits that herd makes of a worker's work. */
export function commitMessage({ id, name }: Worker): string {
  return `${oneLine(tasksOf(id)[0]?.title ?? name, 72)}\n\nBy the herd worker ${name}.`;
}

/** The result of the task that `follower` came after, whatever that worker has been given since. */
async function baseFrom(id: string, follower: Worker, env?: Env, signal?: AbortSignal): Promise<string | null> {
  const kept = (): string | undefined =>
    dependenciesOf(currentTask(follower.id)?.id ?? 0).find(({ workerId }) => workerId === id)?.result;
  await awaitTurnEnds([getWorker(id) ?? []].flat(), signal);
  const present = kept() ?? (await resultOf(id, env, signal));
  // Its next task may have begun meanwhile.
  return kept() ?? present;
}

/** The commit that holds all of a worker's work. */
async function resultOf(id: string, env: Env | undefined, signal?: AbortSignal): Promise<string | null> {
  const worker = getWorker(id);
  if (!worker?.worktree) return null;
  using _ = await lockWorktree(worker.worktree, signal);
  const tree = worktreeOf(id, env);
  if (!tree) return null;
  if (tree.stage === "removed") return targetTip(tree);
  if (!hasFiles(tree) || isBusy(worker) || disorderIn(tree) || unmergedFiles(tree).length > 0)
    return commitSnapshot(tree, snapshot(tree));
  // On its own branch, so that the two share the commit, and cannot conflict over it when both land.
  return commitLeftovers(tree, commitMessage(worker), signal);
}

function targetTip(tree: Tree): string | null {
  return tree.target && commitOf(repoOf(tree), branchRef(tree.target));
}
