import { HerdError } from "../../base/errors";
import { shellQuote } from "../../base/text";
import { git, type Place } from "../../git/run";
import { type FileChange, fileChanges, repoOf, snapshot, startOf, totalOf } from "../../git/snapshot";
import type { Changes } from "../../store/types";
import { type Caller, type CallerOption, currentCaller } from "../caller";
import { findWorker } from "../find";
import { settle } from "../settle";

export interface Diff {
  name: string;
  id: string;
  branch: string;
  /** Whether this is what `merge` landed, as the worktree is gone. */
  landed: boolean;
  /** The git objects that were compared. */
  from: string;
  to: string;
  changes: Changes;
  files: FileChange[];
  /** Null with `stat`. */
  patch: string | null;
}

export interface DiffOptions {
  /** Only the counts, with no patch. */
  stat?: boolean;
}

export type DiffRange = Pick<Diff, "name" | "id" | "branch" | "landed" | "from" | "to"> & { repo: Place };

/** A worker's changes in its worktree: committed, uncommitted and untracked. */
export async function diff(name: string, options: DiffOptions & CallerOption = {}): Promise<Diff> {
  const { repo, ...range } = await diffRange(name, options.caller ?? currentCaller());
  const files = fileChanges(repo, range.from, range.to);
  const patch = options.stat ? null : (await git(repo, ["diff-tree", "-p", "-M", range.from, range.to])).out;
  return { ...range, changes: totalOf(files), files, patch: patch && `${patch}\n` };
}

export async function diffRange(given: string, caller: Caller): Promise<DiffRange> {
  await settle();
  const { name, id, cwd, worktree } = findWorker(given, caller);
  if (!worktree) {
    const message = `${name} has no worktree, so its changes cannot be told from anyone else's.`;
    throw new HerdError("usage", message, `See them all with: git -C ${shellQuote(cwd)} status`);
  }
  const tree = { ...worktree, env: caller.env };
  const common = { name, id, branch: tree.branch, repo: repoOf(tree) };
  if (tree.stage === "removed" && tree.landed) return { ...common, ...tree.landed, landed: true };
  const now = snapshot(tree);
  return { ...common, landed: false, from: startOf(tree, now.head), to: now.tree };
}
