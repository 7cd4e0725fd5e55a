import { constants, existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { HerdError } from "../base/errors";
import { readText } from "../base/files";
import { ancestors } from "../base/project";
import { git, items, type Place } from "./run";
import type { Tree } from "./snapshot";

const COPY = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };

/** Copies in the origin's ignored files that match its `.worktreeinclude`. */
export async function copyIncluded(worktree: Tree, signal?: AbortSignal): Promise<void> {
  const list = join(worktree.origin, ".worktreeinclude");
  const patterns = readText(list);
  if (!patterns) return;
  if (patterns.includes("\0"))
    throw new HerdError("usage", `${list} is not UTF-8 text.`, "Save it as UTF-8, not UTF-16.");
  const origin = { path: worktree.origin, env: worktree.env };
  const matches = await git(origin, ["ls-files", "-z", "--others", "--ignored", `--exclude-from=${list}`], { signal });
  const copied: string[] = [];
  for (const file of await ignored(origin, items(matches.out))) {
    signal?.throwIfAborted();
    const to = join(worktree.path, file);
    if (existsSync(to) || isBehindLink(to)) continue;
    mkdirSync(dirname(to), { recursive: true });
    await cp(join(origin.path, file), to, COPY);
    copied.push(file);
  }
  // The rule that ignores a secret may not be in the base commit. Its copy would then be landed as the worker's work.
  const safe = new Set(await ignored(worktree, copied));
  for (const file of copied) if (!safe.has(file)) rmSync(join(worktree.path, file), { recursive: true });
}

async function ignored(place: Place, files: string[]): Promise<string[]> {
  // Without ./ a name that starts with a colon would be read as a pattern.
  const stdin = files.map((file) => `./${file}\0`).join("");
  // The index has none of these files, and searching it for each would take most of the time.
  const { out } = await git(place, ["check-ignore", "-z", "--stdin", "--no-index"], { stdin, accept: [1] });
  return items(out).map((file) => file.slice(2));
}

function isBehindLink(path: string): boolean {
  const folder = ancestors(dirname(path)).find(existsSync) ?? "/";
  return realpathSync(folder) !== folder;
}
