import { HerdError } from "../../base/errors";
import { lock, lockPath } from "../../base/lock";
import { GitError } from "../../git/run";
import { lockWorktree } from "../../git/worktree";
import type { Changes, Worker, Worktree } from "../../store/types";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "../caller";
import { findWorkers } from "../find";
import { hasWildcard, nameIn } from "../names";
import { settle } from "../settle";
import { land } from "./land";
import { howToAsk, Skip } from "./land-skips";
import { holdsWorktree, worktreeOf } from "./records";
import type { Saved } from "./release";

export interface MergeOptions {
  /** Land each worker as one commit. */
  squash?: boolean;
  /** Say what would land and what would conflict. It changes nothing, and runs no check. */
  dryRun?: boolean;
  /** Leave landed workers open, with their worktrees and branches. */
  keep?: boolean;
  /** Stops a check, and lands no more. */
  signal?: AbortSignal;
  /** Called with `waiting` for every worker first, and then at each step. */
  onProgress?(progress: MergeProgress): void;
}

export interface MergeProgress {
  name: string;
  id: string;
  step: "waiting" | "merging" | "checking" | "removing" | "finished";
  /** Set once it is `finished`. */
  result: MergeResult | null;
}

export interface MergeResult {
  name: string;
  id: string;
  /** `empty` had nothing to land. The last three were skipped, and keep all their work. */
  outcome: "landed" | "empty" | "conflict" | "check" | "refused";
  branch: string;
  target: string | null;
  /** The target's new tip. Null in a dry run. */
  commit: string | null;
  changes: Changes | null;
  /** Whether a check passed on the merged files. */
  checked: boolean;
  /** Why it was skipped, or its worktree stays. */
  detail: string | null;
  /** The files that conflict, or are in the way. */
  files: string[];
  /** The end of what a check, a hook or git said. */
  output: string | null;
  /** What to do about a skip: as a rule, a command. */
  next: string | null;
  /** What was in the worktree but no part of what landed, such as a check's output. */
  saved: Saved | null;
}

export const wasSkipped = ({ outcome }: MergeResult): boolean => outcome !== "landed" && outcome !== "empty";

type Mergeable = Worker & { worktree: Worktree };

/** Lands finished workers on the branches that they came from, oldest first. One that cannot land does not stop the rest. */
export async function merge(patterns: string[], options: MergeOptions & CallerOption = {}): Promise<MergeResult[]> {
  const { caller = currentCaller(), signal } = options;
  await settle();
  const workers = choose(patterns, caller);
  const tell = ({ name, id }: Worker, step: MergeProgress["step"], result: MergeResult | null = null): void =>
    options.onProgress?.({ name, id, step, result });
  for (const worker of workers) tell(worker, "waiting");

  const pretended = new Map<string, string>();
  const results: MergeResult[] = [];
  for (const worker of workers) {
    using _turn = options.dryRun ? null : await lock(lockPath("merge", worker.worktree.repo), signal);
    using _worktree = options.dryRun ? null : await lockWorktree(worker.worktree, signal);
    tell(worker, "merging");
    const landing = { ...options, worker, caller, pretended, tell: tell.bind(null, worker) };
    const outcome = await land(landing).catch((error) => skipped(error, worker, nameIn(caller.scope, worker.name)));
    const { branch, target } = worktreeOf(worker.id) ?? worker.worktree;
    const result = { name: worker.name, id: worker.id, branch, target, ...NOTHING, ...outcome };
    results.push(result);
    tell(worker, "finished", result);
  }
  return results;
}

export type Outcome = Pick<MergeResult, "outcome"> & Partial<MergeResult>;

const NOTHING = {
  ...{ commit: null, changes: null, checked: false, detail: null },
  ...{ files: [], output: null, next: null, saved: null },
};

function skipped(error: unknown, worker: Worker, name: string): Outcome {
  if (error instanceof Skip) return error.outcome(name, (request) => howToAsk(worker, name, request));
  if (!(error instanceof GitError)) throw error;
  return {
    outcome: "refused",
    detail: "git refused.",
    output: error.output,
    next: `Then run herd merge ${name} again.`,
  };
}

/** A wildcard passes over the workers that have no worktree, or none any more. */
function choose(patterns: string[], caller: Caller): Mergeable[] {
  const named = findWorkers(
    patterns.filter((pattern) => !hasWildcard(pattern)),
    caller,
  );
  const plain = named.find(({ worktree }) => !worktree);
  if (plain) {
    const hint = "Its changes are in its folder already. Only workers spawned with --worktree are merged.";
    throw new HerdError("usage", `${plain.name} has no worktree.`, hint);
  }
  const workers = findWorkers(patterns, caller).filter(
    (worker): worker is Mergeable => holdsWorktree(worker) || named.some(({ id }) => id === worker.id),
  );
  for (const worker of workers) requireAuthority(caller, worker);
  return workers.toSorted((a, b) => a.createdAt - b.createdAt);
}
