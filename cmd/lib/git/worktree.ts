import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Lock, lock, lockPath } from "../base/lock";
import { isDirectory } from "../base/paths";
import type { Worktree } from "../store/types";
import { ask, branchRef, commitOf, git, type Place } from "./run";
import { repoOf, type Tree } from "./snapshot";

/** Held while the repository's worktrees are added or removed, which git does not keep apart itself. */
export function lockRepo(repo: string): Promise<Lock> {
  return lock(lockPath("git", repo));
}

/** Held while herd fills, commits in, merges or removes one worktree. */
export function worktreeLock({ path }: Worktree): string {
  return lockPath("worktree", path);
}

export function lockWorktree(worktree: Worktree, signal?: AbortSignal): Promise<Lock> {
  return lock(worktreeLock(worktree), signal);
}

function herdBranches(repo: Place): string[] {
  return ask(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", branchRef("herd")]).split("\n");
}

/** git cannot have both `herd/a` and `herd/a/b`. The later one gets dots, which no worker's name has, and its id. */
export function freeBranch(repo: Place, name: string, id: string): string {
  const wanted = `herd/${name}`;
  const clashes = (branch: string): boolean => `${wanted}/`.startsWith(`${branch}/`) || branch.startsWith(`${wanted}/`);
  const taken = herdBranches(repo);
  if (!taken.some(clashes)) return wanted;
  return `herd${taken.includes("herd") ? "-" : "/"}${name.replaceAll("/", ".")}.${id}`;
}

/** Makes the branch and a folder with no files yet, or whichever of them is missing. Hold the repository's lock. */
export async function register(worktree: Tree): Promise<void> {
  const { path, gitDir, branch, base } = worktree;
  const repo = repoOf(worktree);
  if (existsSync(join(gitDir, "HEAD"))) {
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, ".git"), `gitdir: ${gitDir}\n`);
    return;
  }
  const from = commitOf(repo, branchRef(branch)) ? [path, branch] : ["--no-track", "-b", branch, path, base];
  await git(repo, ["worktree", "add", "--quiet", "--no-checkout", ...from]);
}

/** Writes the files of `commit` into a folder that has none of its own. */
export async function fill(worktree: Tree, commit: string, signal?: AbortSignal): Promise<void> {
  // Left by a keeper that was killed at this step.
  rmSync(join(worktree.gitDir, "index.lock"), { force: true });
  await git(worktree, ["reset", "--quiet", "--hard", commit], { signal });
}

/** Deletes the folder and the branch, whatever they hold. */
export async function destroy(worktree: Tree): Promise<void> {
  const { path, gitDir, repo, branch, stage } = worktree;
  // Half a folder, after a crash, would look like a worker that had deleted files.
  const trash = `${path}.removed`;
  if (existsSync(trash)) await erase(trash);
  if (isDirectory(path)) renameSync(path, trash);
  if (isDirectory(repo) && stage !== "planned") {
    using _ = await lockRepo(repo);
    rmSync(gitDir, { recursive: true, force: true });
    // 1 is a branch that is gone already, or that someone has checked out.
    await git(repoOf(worktree), ["branch", "--quiet", "-D", branch], { accept: [1] });
  }
  await erase(trash);
}

/** In another process, as a large folder takes seconds. What cannot be deleted is no reason to fail a merge. */
async function erase(folder: string): Promise<void> {
  await Bun.spawn(["/bin/rm", "-rf", folder], { cwd: "/", stdio: ["ignore", "ignore", "ignore"] }).exited;
}

/** The folder in which `branch` is checked out, if any. */
export async function checkoutOn(repo: Place, branch: string): Promise<string | null> {
  const { out } = await git(repo, ["for-each-ref", "--format=%(refname) %(worktreepath)", branchRef(branch)]);
  const path = out.startsWith(`${branchRef(branch)} `) ? out.slice(branchRef(branch).length + 1) : "";
  if (!path) return null;
  // For a submodule git names its git folder here, whose settings know the real one.
  return path === repo.path ? ask(repo, ["rev-parse", "--show-toplevel"], { accept: [128] }) || null : path;
}
