import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ask, branchRef, commitOf, contains, currentBranch, git, items } from "./run";
import { mergeHead, repoOf, type Tree } from "./snapshot";

const UNDER_WAY = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** Why the worktree's HEAD cannot be taken for the worker's result, if it cannot. */
export function disorderIn(worktree: Tree): string | null {
  const [, operation] = Object.entries(UNDER_WAY).find(([file]) => existsSync(join(worktree.gitDir, file))) ?? [];
  if (operation) return `is in the middle of a ${operation}`;
  if (currentBranch(worktree) === worktree.branch) return null;
  const tip = commitOf(worktree, branchRef(worktree.branch));
  return tip && !contains(worktree, "HEAD", tip) ? `has left ${worktree.branch}, and the commits on it` : null;
}

/** The files that git still lists as in conflict. An agent that cannot run git leaves them so, even when resolved. */
export function unmergedFiles(worktree: Tree): string[] {
  const entries = items(ask(worktree, ["ls-files", "--unmerged", "-z"]));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}

/** Those of `files` that hold the last line of a conflict, with a label that starts as given. */
export function filesWithMarkers(worktree: Tree, files: string[], label = ""): string[] {
  if (files.length === 0) return [];
  const args = ["grep", "--no-index", "--no-color", "-lzE", `^>{7,} ${label}`, "--"];
  const present = files.filter((file) => existsSync(join(worktree.path, file))).map((file) => `:(literal)${file}`);
  return present.length > 0 ? items(ask(worktree, [...args, ...present], { accept: [1] })) : [];
}

/** Commits what the worker left, on herd's branch, and returns that branch's tip. The user's commit hooks can refuse. */
export async function commitLeftovers(worktree: Tree, message: string, signal?: AbortSignal): Promise<string> {
  // A branch that the worker switched to may be one of the user's, which is not herd's to move.
  if (currentBranch(worktree) !== worktree.branch) {
    await git(worktree, ["update-ref", branchRef(worktree.branch), "HEAD"]);
    await git(worktree, ["symbolic-ref", "HEAD", branchRef(worktree.branch)]);
  }
  await git(worktree, ["add", "--all", "--sparse"], { signal });
  const merging = mergeHead(worktree) !== null;
  const staged = await git(worktree, ["diff-index", "--cached", "--quiet", "HEAD", "--"], { accept: [1] });
  if (merging || staged.code === 1) {
    const words = merging ? `Merge ${worktree.target} into ${worktree.branch}` : message;
    await git(worktree, ["commit", "--quiet", "--cleanup=whitespace", "-m", words], {
      hooks: hooksOf(worktree),
      signal,
    });
  }
  return ask(worktree, ["rev-parse", "HEAD"]);
}

/** A relative `core.hooksPath` means the user's copy of that folder, never the one that the worker could write. */
function hooksOf(worktree: Tree): string {
  // The last value is herd's own, which turns hooks off.
  const configured = items(ask(repoOf(worktree), ["config", "-z", "--type=path", "--get-all", "core.hooksPath"])).at(
    -2,
  );
  return configured ? resolve(worktree.origin, configured) : join(worktree.repo, "hooks");
}
