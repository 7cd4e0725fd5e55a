import { realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { HerdError } from "../../base/errors";
import { privateDir } from "../../base/files";
import { type Env, stateDir } from "../../base/paths";
import { checkoutOf } from "../../base/project";
import { originOf } from "../../git/origin";
import type { Worker, Worktree } from "../../store/types";

export interface WorktreeOptions {
  /** Work on a new branch, in a folder of its own. */
  worktree?: boolean;
  /** What the branch starts from. The default is the HEAD of the given folder. */
  base?: string;
  /** A command to run in the new worktree before the agent starts. */
  setup?: string;
}

interface Wanted {
  base: string | undefined;
  setup: string | null;
  /** The workers given with `--after`. */
  after: Worker[];
  /** The worker whose worktree holds the given folder. */
  host: Worker | null;
  env: Env;
}

/** The worker, moved to the same place in a worktree of its own. Nothing is made yet. */
export function withWorktree(worker: Worker, { base, setup, after, host, env }: Wanted): Worker {
  const earlier = after.filter((each) => each.worktree && each.project === worker.project);
  const followed = base === undefined && earlier.length === 1 ? earlier[0] : undefined;
  const checkout = host?.worktree?.path ?? checkoutOf(worker.cwd);
  if (!checkout) {
    const hint = "Run git init and make a commit, or leave --worktree out.";
    throw new HerdError("usage", `${worker.cwd} is not in a git repository.`, hint);
  }
  const { repo, target, base: commit } = followed?.worktree ?? originOf({ path: checkout, env }, base);
  const folder = `${worker.name.replaceAll("/", "-").slice(0, 60)}-${worker.id}`;
  const path = join(realpathSync(privateDir(join(stateDir(), "worktrees"))), basename(worker.project), folder);
  const worktree: Worktree = {
    ...{ path, repo, target, setup, base: commit },
    branch: `herd/${worker.name}`,
    gitDir: join(repo, "worktrees", folder),
    origin: host?.worktree?.origin ?? checkout,
    follows: followed?.id ?? null,
    stage: "planned",
    squashed: null,
    conflict: null,
    landed: null,
  };
  return { ...worker, worktree, cwd: join(path, relative(checkout, worker.cwd)) };
}
