import { HerdError } from "../base/errors";
import { uncommittedPaths } from "./origin";
import { ask, branchRef, contains, GitError, git, items, type Place } from "./run";
import { changedPaths, commitSnapshot, hasFiles, repoOf, type Tree, treeOf } from "./snapshot";
import { checkoutOn } from "./worktree";

export interface Merged {
  tree: string;
  /** Null if the merge is clean. */
  conflicts: string[] | null;
  /** What was merged with the worker's tip. */
  theirs: string;
}

/** Merges two commits in git's object store, where no checkout sees it. */
export async function mergeTrees(worktree: Tree, onto: string, tip: string): Promise<Merged> {
  const repo = repoOf(worktree);
  // A squash leaves no record of what it brought, and git would bring that again, as a conflict.
  const { squashed } = worktree;
  const theirs =
    squashed && !contains(repo, onto, squashed)
      ? commitSnapshot(worktree, { head: onto, tree: treeOf(repo, onto), dirty: false }, [squashed])
      : onto;
  // In a checkout, so that the merge rules of its .gitattributes apply.
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", theirs, tip];
  const { code, out } = await git(hasFiles(worktree) ? worktree : repo, args, { accept: [1, 129] });
  if (code === 129) throw new HerdError("environment", "herd merge needs git 2.38 or later.", "Update git.");
  const [tree, ...conflicts] = items(out);
  if (!tree) throw new GitError(args, `${onto} and ${tip} cannot be merged.`);
  return { tree, conflicts: code === 0 ? null : conflicts, theirs };
}

/** A commit in the user's name, signed if theirs are. */
export async function commitTree(repo: Place, tree: string, parents: string[], message: string): Promise<string> {
  const signs = ask(repo, ["config", "--type=bool", "commit.gpgSign"], { accept: [1] }) === "true";
  const args = ["commit-tree", ...(signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent]), tree];
  return (await git(repo, args, { stdin: `${message}\n` })).out;
}

const PLAIN_MERGE = ["merge", "--quiet", "--no-autostash", "--no-squash", "--no-verify-signatures"];

/** Starts the merge in the worker's folder, and leaves its conflicts there as markers. */
export async function leaveConflict(worktree: Tree, theirs: string): Promise<void> {
  await git(worktree, [...PLAIN_MERGE, "--no-ff", "--no-commit", theirs], { accept: [1] });
}

/** git either does all of this or, if anything uncommitted is in the way, none. */
export async function fastForward(checkout: Place, commit: string): Promise<void> {
  const env = { GIT_REFLOG_ACTION: "herd merge" };
  await git(checkout, [...PLAIN_MERGE, "--ff-only", "--no-overwrite-ignore", commit], { env });
}

/** Moves a branch forward, with the checkout that is on it. */
export async function advanceBranch(repo: Place, branch: string, commit: string): Promise<void> {
  const path = await checkoutOn(repo, branch);
  if (path) return fastForward({ path, env: repo.env }, commit);
  // Unlike update-ref, this refuses to go backwards, or to move a branch that is being rebased.
  const quietly = ["--no-write-fetch-head", "--no-recurse-submodules", "--no-tags", "--no-prune"];
  await git(repo, ["fetch", ...quietly, ".", `${commit}:${branchRef(branch)}`]);
}

/** Uncommitted files, in the checkout that is on `branch`, which the step from one commit to the other would change. */
export async function editsInTheWay(repo: Place, branch: string, from: string, to: string): Promise<string[]> {
  const path = await checkoutOn(repo, branch);
  if (!path) return [];
  const changed = new Set(changedPaths(repo, from, to));
  return uncommittedPaths({ path, env: repo.env }, "all").filter((file) => changed.has(file));
}
