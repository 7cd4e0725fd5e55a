import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../base/files";
import { type Env, isDirectory } from "../base/paths";
import type { Changes, Worktree } from "../store/types";
import { ask, branchRef, commitOf, items, type Place } from "./run";

/** A worktree's record, with the environment to run git in. It is the `Place` of its own folder. */
export type Tree = Worktree & { env?: Env };

/** All that a worktree holds: its last commit, and its files as a git tree, committed or not. */
export interface Snapshot {
  head: string;
  tree: string;
  dirty: boolean;
}

export interface FileChange {
  path: string;
  /** Both are null for a binary file. */
  added: number | null;
  removed: number | null;
}

/** Keeping work safe cannot depend on the user having told git a name. */
const HERD_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "herd"],
    [`GIT_${role}_EMAIL`, "herd@localhost"],
  ]),
);

export const repoOf = ({ repo, env }: Tree): Place => ({ path: repo, env });

export const hasFiles = ({ stage, path }: Worktree): boolean =>
  (stage === "filled" || stage === "ready") && isDirectory(path);

/** Changes no file, index or branch, so it is safe beside a busy worker. */
export function snapshot(worktree: Tree, timeoutMs?: number): Snapshot {
  if (!hasFiles(worktree)) {
    const head = lastCommit(worktree);
    return { head, tree: treeOf(repoOf(worktree), head), dirty: false };
  }
  const [head = "", committed] = ask(worktree, ["rev-parse", "HEAD", "HEAD^{tree}"]).split("\n");
  const scratch = mkdtempSync(join(worktree.gitDir, "herd-"));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    const index = join(worktree.gitDir, "index");
    // git trusts a file's size and time only if the index is newer, so the copy must not be.
    const { atime, mtime } = statSync(index);
    copyFileSync(index, env.GIT_INDEX_FILE);
    utimesSync(env.GIT_INDEX_FILE, atime, mtime);
    ask(worktree, ["add", "--all", "--sparse"], { env, timeoutMs });
    const tree = ask(worktree, ["write-tree"], { env });
    return { head, tree, dirty: tree !== committed };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A commit of the snapshot that is on no branch. */
export function commitSnapshot(worktree: Tree, { head, tree, dirty }: Snapshot, also: string[] = []): string {
  if (!dirty && also.length === 0) return head;
  const parents = [head, ...also].flatMap((parent) => ["-p", parent]);
  const args = ["commit-tree", tree, ...parents, "-m", `Uncommitted work on ${worktree.branch}`];
  return ask(repoOf(worktree), args, { env: HERD_IDENTITY });
}

/** Where the worker's own changes begin. That is past its base once its target has been merged into it. */
export function startOf(worktree: Tree, head: string): string {
  const { base, target } = worktree;
  const merging = mergeHead(worktree);
  if (merging || head === base || !target) return merging ?? base;
  return ask(repoOf(worktree), ["merge-base", head, base, branchRef(target)], { accept: [1, 128] }) || base;
}

/** The commit that an unfinished merge is bringing in. */
export function mergeHead({ gitDir }: Worktree): string | null {
  return readText(join(gitDir, "MERGE_HEAD"))?.split("\n")[0] ?? null;
}

export function treeOf(place: Place, commit: string): string {
  return ask(place, ["rev-parse", `${commit}^{tree}`]);
}

export function fileChanges(place: Place, from: string, to: string): FileChange[] {
  const output = ask(place, ["diff-tree", "-r", "-M", "--numstat", "-z", from, to]);
  const count = (text?: string): number | null => (text === "-" ? null : Number(text));
  // A rename has an empty path, and then the old and the new one.
  return Array.from(output.matchAll(/(\S+)\t(\S+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g), ([, added, removed, path = ""]) => ({
    path,
    added: count(added),
    removed: count(removed),
  }));
}

export function changedPaths(place: Place, from: string, to: string): string[] {
  return items(ask(place, ["diff-tree", "-r", "--name-only", "-z", from, to]));
}

export function totalOf(files: FileChange[]): Changes {
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + (file[key] ?? 0), 0);
  return { files: files.length, added: sum("added"), removed: sum("removed") };
}

/** A folder that was deleted by hand leaves its HEAD, until `git worktree prune`, and its branch. */
function lastCommit(worktree: Tree): string {
  const { gitDir, env, branch, base, stage } = worktree;
  if (stage === "planned" || stage === "removed") return base;
  const head = existsSync(join(gitDir, "HEAD")) ? commitOf({ path: gitDir, env }, "HEAD") : null;
  return head ?? commitOf(repoOf(worktree), branchRef(branch)) ?? base;
}
