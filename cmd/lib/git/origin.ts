import { HerdError } from "../base/errors";
import { oneLine } from "../base/text";
import { ask, branchRef, commitOf, contains, currentBranch, type Place } from "./run";

/** What a new worktree starts from. */
export interface Origin {
  repo: string;
  base: string;
  target: string | null;
}

/** The checkout's HEAD and its branch, or those of `ref`. */
export function originOf(checkout: Place, ref?: string): Origin {
  const base = commitOf(checkout, ref ?? "HEAD");
  if (!base && ref !== undefined) {
    const message = `--base ${oneLine(ref, 80)} is no commit, branch or tag in ${checkout.path}.`;
    throw new HerdError("usage", message, "See the branches with: git branch --all");
  }
  if (!base) {
    const message = `${checkout.path} has no commit yet for a worktree to start from.`;
    throw new HerdError("usage", message, "Make a first commit, or leave --worktree out.");
  }
  const query = [
    "rev-parse",
    "--path-format=absolute",
    "--git-common-dir",
    "--symbolic-full-name",
    ref ?? "HEAD",
    "--",
  ];
  const [repo = "", name = ""] = ask(checkout, query).split("\n");
  const named = name.startsWith(branchRef("")) ? name.slice(branchRef("").length) : null;
  return { repo, base, target: named ?? branchHolding(checkout, base) };
}

/** The checkout's branch, if landing work from `base` on it would bring nothing else along. */
export function branchHolding(checkout: Place, base: string): string | null {
  const branch = currentBranch(checkout);
  return branch && contains(checkout, branchRef(branch), base) ? branch : null;
}

/** The paths with uncommitted changes. With `untracked: "normal"`, a new folder is one path. */
export function uncommittedPaths(checkout: Place, untracked: "normal" | "all" = "normal"): string[] {
  const args = ["status", "--porcelain", "-z", "--no-renames", `-u${untracked}`];
  return ask(checkout, args)
    .split("\0")
    .flatMap((entry) => entry.slice(3) || []);
}
