import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readText } from "./files";

/** The top of the git checkout that holds `dir`. Found without running git, which would double a command's time. */
export function checkoutOf(dir: string): string | null {
  return ancestors(dir).find((folder) => existsSync(join(folder, ".git"))) ?? null;
}

/** The git repository, which all its worktrees share; else the folder. */
export function projectOf(dir: string): string {
  const checkout = checkoutOf(dir);
  if (!checkout) return dir;
  const dotGit = join(checkout, ".git");
  if (!statSync(dotGit).isFile()) return checkout;
  const gitDir = resolve(checkout, (readText(dotGit) ?? "").replace(/^gitdir:/, "").trim());
  const common = readText(join(gitDir, "commondir"));
  // Any folder can hold a .git file that names a repository. A true worktree is also named by that repository.
  const named = readText(join(gitDir, "gitdir"));
  if (!common || !named || resolve(gitDir, named.trim()) !== dotGit) return checkout;
  const shared = realpathSync(resolve(gitDir, common.trim()));
  return basename(shared) === ".git" ? dirname(shared) : shared;
}

/** `dir` and each folder above it. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}
