import { HerdError } from "../../base/errors";
import { isDirectory } from "../../base/paths";
import { commitLeftovers, disorderIn, filesWithMarkers, unmergedFiles } from "../../git/commit";
import { advanceBranch, commitTree, editsInTheWay, fastForward, leaveConflict, mergeTrees } from "../../git/merge";
import { branchHolding } from "../../git/origin";
import { branchRef, commitOf, contains, GitError } from "../../git/run";
import {
  commitSnapshot,
  fileChanges,
  hasFiles,
  mergeHead,
  repoOf,
  snapshot,
  type Tree,
  totalOf,
} from "../../git/snapshot";
import { nestedWork } from "../../git/unlanded";
import { write } from "../../store/db";
import { addEvent } from "../../store/events";
import { lastTask } from "../../store/tasks";
import type { Worker } from "../../store/types";
import { workersWithPrefix } from "../../store/workers";
import type { Caller } from "../caller";
import { awaitTurnEnds, STILL_AT_WORK, whenStillAtWork } from "../turn-end";
import { verdictOf } from "../verdict";
import { changesOf } from "./changes";
import { checkMerged, landingEnvironment } from "./land-check";
import { checkFails, conflict, inTheWay, needsWorker, refused } from "./land-skips";
import type { MergeOptions, MergeProgress, Outcome } from "./merge";
import { commitMessage, prepareWorktree } from "./prepare";
import { isBusy, updateWorktree, workersIn, worktreeOf } from "./records";
import { releaseLocked } from "./release";

export interface Landing extends MergeOptions {
  worker: Worker;
  caller: Caller;
  /** In a dry run, where each target would be by now. */
  pretended: Map<string, string>;
  tell(step: MergeProgress["step"]): void;
}

type Aimed = Tree & { target: string };

/** How often to start over when someone commits to the target during the check. */
const TRIES = 5;

/**
 * Lands one worker, or throws a `Skip`. Hold the merge and worktree locks. The target moves in one step, and before it
 * only the worker's own branch changes, so a merge that is killed at any point can simply be run again.
 */
export async function land(landing: Landing): Promise<Outcome> {
  const { worker, caller, dryRun, keep, signal } = landing;
  const found = worktreeOf(worker.id, landingEnvironment(worker, caller.env));
  if (!found || found.stage === "removed") return { outcome: "empty", detail: "Its worktree is gone already." };
  const lingering = await awaitTurnEnds(workersIn(found), signal);
  if (lingering) throw refused(`${lingering.name} ${STILL_AT_WORK}`, () => whenStillAtWork(lingering));
  const taskId = requireFinished(worker, found);
  const target = targetOf(found);
  const tree = { ...(dryRun ? found : await restored(worker, found, signal)), target };
  if (hasFiles(tree)) requireOrder(tree, taskId);
  if (dryRun) return rehearse(landing, tree);

  updateWorktree(worker.id, tree, { target });
  const outcome = await mergeAndMove(landing, tree, await commitResult(landing, tree), taskId);
  if (keep) return outcome;
  landing.tell("removing");
  const { released, saved } = await releaseLocked(worker, worktreeOf(worker.id, tree.env) ?? tree, true);
  return { ...outcome, saved, detail: released ? null : "Its worktree stays, as it is in use or locked." };
}

/** Returns the id of its last task. */
function requireFinished(worker: Worker, tree: Tree): number {
  const task = verdictOf(worker.id);
  if (task?.state === "failed") {
    const otherwise = task.reason === "check" ? " If the check itself is wrong, add --check <command> to this:" : "";
    throw needsWorker(`It failed (${task.reason}).${otherwise}`, "Your last task failed. Finish it, and report again.");
  }
  if (task?.state !== "done") throw refused(`It is still ${task?.state}.`, (name) => `herd-wait ${name}`);
  const guest = workersIn(tree).find(isBusy);
  if (guest) throw refused(`${guest.name} is at work in its worktree.`, () => `herd-wait /${guest.name}`);
  // While there is still something to count.
  changesOf(worker, task);
  return task.id;
}

function targetOf(tree: Tree): string {
  const { origin, env, base } = tree;
  if (!isDirectory(tree.repo))
    throw refused(`Its repository ${tree.repo} is gone.`, (name) => `Put it back, or run: herd rm ${name} --force`);
  if (tree.target && commitOf(repoOf(tree), branchRef(tree.target))) return tree.target;
  const current = isDirectory(origin) && branchHolding({ path: origin, env }, base);
  if (current && !tree.target) return current;
  const cure = tree.target ? `git branch ${tree.target} <commit>` : `git switch -c <branch> ${base.slice(0, 10)}`;
  throw refused(
    tree.target
      ? `Its branch to land on, ${tree.target}, is gone.`
      : "It came from no branch, so it has none to land on.",
    (name) => `In ${origin}, run ${cure}, and then: herd merge ${name}`,
  );
}

/** A worktree that was deleted by hand is made again from its branch. */
function restored(worker: Worker, tree: Tree, signal?: AbortSignal): Promise<Tree> {
  return prepareWorktree(worker, tree, signal).catch((error) => {
    if (!(error instanceof HerdError)) throw error;
    throw refused("Its worktree could not be made again.", (name) => `herd merge ${name}`, { output: error.message });
  });
}

function requireOrder(tree: Aimed, taskId: number): void {
  const disorder = disorderIn(tree);
  if (disorder) {
    const request = `Your folder ${disorder}. Put that right, so that all your work is on ${tree.branch}.`;
    throw needsWorker(`Its worktree ${disorder}.`, request);
  }
  const unmerged = unmergedFiles(tree);
  // A conflict over a binary or deleted file has no markers, so it stands until the worker has had a turn.
  const open = tree.conflict?.taskId === taskId ? unmerged : filesWithMarkers(tree, unmerged);
  const committed = tree.conflict ? filesWithMarkers(tree, tree.conflict.files, tree.conflict.label) : [];
  if (open.length + committed.length > 0) throw conflict(tree.target, [...new Set([...open, ...committed])], true);
}

async function commitResult({ worker, signal }: Landing, tree: Aimed): Promise<string> {
  const tip = await commitLeftovers(tree, commitMessage(worker), signal).catch((error) => {
    if (!(error instanceof GitError)) throw error;
    const request = "git refused to commit your work, perhaps through a hook. Fix the cause, and commit it all.";
    throw needsWorker("What it left uncommitted could not be committed.", request, { output: error.output });
  });
  requireNoNestedWork(tree, tip);
  return tip;
}

function requireNoNestedWork(tree: Tree, tip: string): void {
  const files = nestedWork(tree, tip);
  if (files.length === 0) return;
  const detail = "It has work inside a submodule or nested repository, which a merge cannot carry.";
  throw refused(detail, (name) => `Commit and push that from ${tree.path}, then run: herd merge ${name}`, { files });
}

async function rehearse({ pretended }: Landing, tree: Aimed): Promise<Outcome> {
  const repo = repoOf(tree);
  const key = `${tree.repo} ${tree.target}`;
  const onto = pretended.get(key) ?? tipOf(tree);
  const merging = mergeHead(tree);
  const tip = commitSnapshot(tree, snapshot(tree), merging ? [merging] : []);
  requireNoNestedWork(tree, tip);
  const merged = await mergeTrees(tree, onto, tip);
  if (merged.conflicts) throw conflict(tree.target, merged.conflicts, false);
  const changes = totalOf(fileChanges(repo, onto, merged.tree));
  if (changes.files === 0) return { outcome: "empty", target: tree.target };
  await requireClearWay(tree, onto, merged.tree);
  pretended.set(key, commitSnapshot(tree, { head: onto, tree: merged.tree, dirty: true }, [tip]));
  return { outcome: "landed", target: tree.target, changes };
}

async function mergeAndMove(landing: Landing, tree: Aimed, result: string, taskId: number): Promise<Outcome> {
  const { worker, squash, signal } = landing;
  const { target, branch } = tree;
  const { check } = worker.flags;
  const repo = repoOf(tree);
  let tip = result;
  for (let tries = 0; tries < TRIES; tries++) {
    const onto = tipOf(tree);
    const merged = await mergeTrees(tree, onto, tip);
    if (merged.conflicts) {
      updateWorktree(worker.id, tree, { conflict: { taskId, files: merged.conflicts, label: merged.theirs } });
      await leaveConflict(tree, merged.theirs);
      throw conflict(target, merged.conflicts, true);
    }
    const changes = totalOf(fileChanges(repo, onto, merged.tree));
    if (changes.files === 0) return { outcome: "empty" };
    const joined = contains(repo, tip, onto)
      ? tip
      : await commitTree(repo, merged.tree, [onto, tip], `Merge branch '${branch}' into ${target}`);
    if (check) {
      await requireClearWay(tree, onto, joined);
      landing.tell("checking");
      await fastForward(tree, joined);
      const { passed, output } = await checkMerged(worker, tree, { command: check, changed: joined !== tip, signal });
      if (!passed) throw checkFails(target, check, output);
      tip = joined;
    }
    const commit = squash ? await commitTree(repo, merged.tree, [onto], commitMessage(worker)) : joined;
    signal?.throwIfAborted();
    if (lastTask(worker.id)?.id !== taskId)
      throw refused("It was given another task meanwhile.", (name) => `herd-wait ${name}`);
    if (tipOf(tree) !== onto) continue;
    await advanceBranch(repo, target, commit).catch(async (error) => {
      await requireClearWay(tree, onto, commit);
      throw error;
    });
    recordLanding(landing, tree, tip, { from: onto, to: commit });
    return { outcome: "landed", commit, changes, checked: check !== null };
  }
  throw refused(`${target} kept moving during the check.`, (name) => `herd merge ${name}`);
}

function recordLanding(
  { worker, squash }: Landing,
  tree: Aimed,
  tip: string,
  landed: { from: string; to: string },
): void {
  // Workers that started from this one's result hold the commits that were squashed.
  const heirs = (squash ? workersWithPrefix("") : []).filter(
    ({ worktree }) =>
      worktree?.repo === tree.repo &&
      worktree.target === tree.target &&
      worktree.stage !== "removed" &&
      worktree.base !== tree.base &&
      contains(repoOf(tree), tip, worktree.base) &&
      !contains(repoOf(tree), landed.from, worktree.base),
  );
  write(() => {
    for (const { id, worktree } of heirs) if (worktree) updateWorktree(id, worktree, { squashed: worktree.base });
    updateWorktree(worker.id, tree, { base: tip, squashed: squash ? tip : null, conflict: null, landed });
    addEvent(worker, "landed", { target: tree.target, commit: landed.to });
  });
}

async function requireClearWay(tree: Aimed, from: string, to: string): Promise<void> {
  const files = await editsInTheWay(repoOf(tree), tree.target, from, to);
  if (files.length > 0) throw inTheWay(tree.target, files);
}

function tipOf(tree: Aimed): string {
  const tip = commitOf(repoOf(tree), branchRef(tree.target));
  if (tip) return tip;
  throw new GitError(["rev-parse"], `The branch ${tree.target} is gone.`);
}
