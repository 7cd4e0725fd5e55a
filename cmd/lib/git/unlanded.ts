import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/errors";
import { isDirectory } from "../base/paths";
import { uncommittedPaths } from "./origin";
import { ask, branchRef, commitOf, contains, git, items } from "./run";
import { changedPaths, commitSnapshot, hasFiles, repoOf, type Snapshot, snapshot, type Tree } from "./snapshot";

/** What would be lost with a worktree and its branch. */
export interface Unlanded {
  /** One line for each file, commit or doubt. */
  list: string[];
  /** Null if a git ref cannot hold it all. */
  snapshot: Snapshot | null;
}

/** Null only if it is certain that nothing would be lost, but for ignored files. */
export function unlandedWork(worktree: Tree): Unlanded | null {
  if (worktree.stage === "planned" || worktree.stage === "removed") return null;
  if (!isDirectory(worktree.repo) && !isDirectory(worktree.path)) return null;
  try {
    const now = snapshot(worktree);
    const files = now.dirty ? changedPaths(repoOf(worktree), now.head, now.tree) : [];
    const stuck = nestedWork(worktree, now.tree).map((path) => `work inside the nested repository ${path}`);
    if (existsSync(join(worktree.gitDir, "locked"))) stuck.push("a lock from git worktree lock");
    const list = [...stuck, ...loneCommits(worktree, now.head), ...files.map((path) => `uncommitted ${path}`)];
    return list.length > 0 ? { list, snapshot: stuck.length > 0 ? null : now } : null;
  } catch (error) {
    return { list: [`whatever ${worktree.path} holds, as it cannot be read: ${messageOf(error)}`], snapshot: null };
  }
}

/** Puts the files and commits under a new ref that starts with `prefix`, and returns it. */
export async function saveWork(worktree: Tree, now: Snapshot, prefix: string): Promise<string> {
  const repo = repoOf(worktree);
  const tip = commitOf(repo, branchRef(worktree.branch));
  const commit = commitSnapshot(worktree, now, tip && !contains(repo, now.head, tip) ? [tip] : []);
  const ref = `${prefix}.${commit.slice(0, 8)}`;
  await git(repo, ["update-ref", ref, commit]);
  return ref;
}

/** Submodules and other repositories in the folder that hold work. A commit of the outer one has only their ids. */
export function nestedWork(worktree: Tree, tree: string): string[] {
  if (!hasFiles(worktree)) return [];
  return items(ask(repoOf(worktree), ["ls-tree", "-r", "-d", "-z", tree]))
    .filter((entry) => entry.startsWith("160000"))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1))
    .filter((name) => {
      const inner = { path: join(worktree.path, name), env: worktree.env };
      // git does not look into the folder of a submodule that was never fetched.
      if (!existsSync(join(inner.path, ".git"))) return isDirectory(inner.path) && readdirSync(inner.path).length > 0;
      const unpushed = ask(inner, ["rev-list", "-n1", "HEAD", "--branches", "--not", "--remotes", "--"]);
      return unpushed !== "" || uncommittedPaths(inner).length > 0;
    });
}

/** Another worker's branch is no safe place, as it may be removed next. */
function loneCommits(worktree: Tree, head: string): string[] {
  const { branch, base, target } = worktree;
  const safe = [base, ...(target ? [branchRef(target)] : []), "--exclude=herd/*", `--exclude=${branch}`, "--branches"];
  const range = [head, branchRef(branch), "--not", ...safe, "--tags", "--remotes", "--"];
  const args = ["rev-list", "--ignore-missing", "--no-commit-header", "--format=commit %h %s", ...range];
  return ask(repoOf(worktree), args).split("\n").filter(Boolean);
}
