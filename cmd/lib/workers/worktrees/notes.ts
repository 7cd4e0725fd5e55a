import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors";
import { checkoutOf } from "../../base/project";
import { plural } from "../../base/text";
import { uncommittedPaths } from "../../git/origin";
import { dependenciesOf } from "../../store/tasks";
import type { Worker, Worktree } from "../../store/types";
import { currentWorkers, getWorker, keptWorkers } from "../../store/workers";
import type { Caller } from "../caller";
import { isActive } from "../state";
import type { WorkerView } from "../view";
import { isBusy } from "./records";

/** What a new worker's folder starts from, what it lacks, and who else is in it. */
export function folderNotes(view: WorkerView, caller: Caller): string[] {
  const worker = getWorker(view.id);
  if (!worker) return [];
  const earlier = dependenciesOf(view.taskId ?? 0)
    .flatMap(({ workerId }) => getWorker(workerId) ?? [])
    .filter(
      ({ worktree }) => worktree && worktree.stage !== "removed" && !`${worker.cwd}/`.startsWith(`${worktree.path}/`),
    );
  if (worker.worktree) return worktreeNotes(worker.worktree, earlier, caller);
  const notes = earlier.map(
    ({ name }) => `It will not see the changes of ${name}. For that, add --worktree, or use the folder @${name}.`,
  );
  const checkout = isActive(view) && checkoutOf(worker.cwd);
  const neighbour =
    checkout &&
    keptWorkers().find(
      (other) =>
        other.id !== worker.id &&
        other.id !== caller.agent?.id &&
        !other.head &&
        checkoutOf(other.cwd) === checkout &&
        isBusy(other),
    );
  if (neighbour)
    notes.push(`${neighbour.name} is at work in the same checkout. If both edit files, give each a --worktree.`);
  return notes;
}

function worktreeNotes(worktree: Worktree, earlier: Worker[], caller: Caller): string[] {
  const { branch, base, target, origin, setup, follows } = worktree;
  const followed = earlier.find(({ id }) => id === follows);
  const start = followed ? `the result of ${followed.name}` : base.slice(0, 7);
  const notes = [
    `Its branch ${branch} starts from ${start}${target ? `, to land on ${target}` : ""}: ${worktree.path}`,
  ];
  if (!target) notes.push("It has no branch to land on. Before herd merge, switch to one that holds its base.");
  if (earlier.length > 1) notes.push("It is after several worktrees, and starts with the changes of none.");
  if (!followed) notes.push(...editsBehind(worktree, caller));
  if (!setup && existsSync(join(origin, ".gitmodules")))
    notes.push("Submodules start empty. To fetch them, add --setup 'git submodule update --init --recursive'");
  return notes;
}

function editsBehind({ repo, target, origin }: Worktree, { env }: Caller): string[] {
  const host = currentWorkers().find(({ worktree }) => worktree?.repo === repo && worktree.branch === target)?.worktree;
  const checkout = { path: host?.path ?? origin, gitDir: host?.gitDir, env };
  try {
    const { length } = uncommittedPaths(checkout);
    return length > 0 ? [`Uncommitted changes to ${plural(length, "file")} stay behind in ${checkout.path}`] : [];
  } catch (error) {
    // The worker has started, so this must not look like a spawn that failed.
    return [`Any uncommitted changes stay behind in ${checkout.path}. ${messageOf(error)}`];
  }
}
