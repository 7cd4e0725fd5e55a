import type { Env } from "../../base/paths";
import { oneLine, shellQuote } from "../../base/text";
import type { Tree } from "../../git/snapshot";
import { saveWork, type Unlanded, unlandedWork } from "../../git/unlanded";
import { destroy, lockWorktree } from "../../git/worktree";
import { write } from "../../store/db";
import type { Worker } from "../../store/types";
import { workersWithPrefix } from "../../store/workers";
import { requestClose } from "../close";
import { awaitClosed } from "../kill";
import { isBusy, updateWorktree, workersIn, worktreeOf } from "./records";

/** Work that outlives its worker: under a git ref, or in a folder that was left because no ref can hold it. */
export interface Saved {
  ref: string | null;
  path: string | null;
  /** The command that gets it back. */
  restore: string;
}

export interface Released {
  released: boolean;
  saved: Saved | null;
}

const LISTED = 20;

/** Why a worker's worktree has to stay, if it does: the rest of a sentence about the worker, and the list. */
export function reasonToKeepWorktree(worker: Worker, env?: Env): { why: string; list: string } | null {
  const tree = worktreeOf(worker.id, env);
  if (!tree || tree.stage === "removed") return null;
  const guest = workersIn(tree).find((each) => each.id !== worker.id && isBusy(each));
  if (guest) return { why: `has ${guest.name} at work in its worktree`, list: "" };
  const work = unlandedWork(tree);
  return work && { why: "has work that is nowhere else", list: listOf(work) };
}

/** Like `releaseLocked`, taking the lock. */
export async function releaseWorktree(worker: Worker, options: { save: boolean; env?: Env }): Promise<Released> {
  if (!worker.worktree) return { released: true, saved: null };
  using _ = await lockWorktree(worker.worktree);
  const tree = worktreeOf(worker.id, options.env);
  return tree ? await releaseLocked(worker, tree, options.save) : { released: true, saved: null };
}

/**
 * Closes the finished workers in a worktree, and removes it with its branch. It stays if anyone is busy there, or if it
 * holds unlanded work that is not to be saved, or cannot be.
 */
export async function releaseLocked(worker: Worker, tree: Tree, save: boolean): Promise<Released> {
  if (tree.stage === "removed") return { released: true, saved: null };
  const left = { released: false, saved: { ref: null, path: tree.path, restore: `cd ${shellQuote(tree.path)}` } };
  const closing = write(() => {
    const inside = workersIn(tree);
    if (inside.some(isBusy)) return null;
    for (const each of inside) requestClose(each, { reason: "killed", detail: "Its worktree was removed." });
    return inside;
  });
  if (!closing) return left;
  await awaitClosed(closing);

  // Only now, with no agent left to write, is the answer final.
  const work = unlandedWork(tree);
  if (work && !(save && work.snapshot)) return left;
  const name = worker.name.replaceAll("/", ".");
  const ref = work?.snapshot ? await saveWork(tree, work.snapshot, `refs/herd/saved/${name}`) : null;
  await destroy(tree);
  write(() => {
    updateWorktree(worker.id, tree, { stage: "removed", conflict: null, squashed: null });
    // Those that would have landed on this branch land where it did.
    for (const { id, worktree } of tree.stage === "planned" ? [] : workersWithPrefix("")) {
      if (worktree?.repo === tree.repo && worktree.target === tree.branch)
        updateWorktree(id, worktree, { target: tree.target });
    }
  });
  const restore = `git -C ${shellQuote(worker.project)} branch saved/${ref?.split("/").at(-1)} ${ref}`;
  return { released: true, saved: ref ? { ref, path: null, restore } : null };
}

function listOf({ list }: Unlanded): string {
  const more = list.length > LISTED ? [`and ${list.length - LISTED} more`] : [];
  return [...list.slice(0, LISTED), ...more].map((line) => `\n  ${oneLine(line, 300)}`).join("");
}
