import { HerdError } from "../base/errors";
import { write } from "../store/db";
import { currentTask } from "../store/tasks";
import type { Task, Worker } from "../store/types";
import { workerNamed } from "../store/workers";
import type { Caller } from "./caller";
import { requestClose } from "./close";
import { awaitClosed } from "./kill";
import { nameIn, numberedName } from "./names";
import { hasEnded } from "./state";
import { requireTurnEnds } from "./turn-end";
import { holdsWorktree } from "./worktrees/records";
import { reasonToKeepWorktree, releaseWorktree } from "./worktrees/release";

/**
 * Runs `record` in a transaction in which the name is free, after closing a finished namesake of the same project, and
 * removing a namesake's worktree that holds no work.
 */
export async function claimName(worker: Worker, caller: Caller, record: () => Task): Promise<Task> {
  for (;;) {
    const former = workerNamed(worker.name);
    if (former?.project === worker.project) await requireTurnEnds([former]);
    const { task, holder, closing } = write((): { task?: Task; holder?: Worker; closing?: Worker } => {
      const namesake = workerNamed(worker.name);
      const open = namesake && namesake.phase !== "closed" ? namesake : null;
      if (open) requireReplaceable(open, worker, caller);
      if (namesake && holdsWorktree(namesake)) return { holder: namesake };
      if (!open) return { task: record() };
      requestClose(open, { reason: "killed", detail: "A new worker took its name." });
      return { closing: open };
    });
    if (task) return task;
    if (holder) await takeWorktreeFrom(holder, caller);
    // It may still be writing to the report's path.
    if (closing) await awaitClosed([closing]);
  }
}

function requireReplaceable(namesake: Worker, worker: Worker, caller: Caller): void {
  const task = currentTask(namesake.id);
  if (namesake.head || task === null || !hasEnded(task))
    throw nameTaken(namesake, caller, `is still ${task?.state ?? "open"}.`);
  if (namesake.project !== worker.project) throw nameTaken(namesake, caller, `is open in ${namesake.project}.`);
}

async function takeWorktreeFrom(holder: Worker, caller: Caller): Promise<void> {
  const held = reasonToKeepWorktree(holder, caller.env);
  if (!held && (await releaseWorktree(holder, { save: false, env: caller.env })).released) return;
  const why = held ? `${held.why}${held.list ? `:${held.list}` : "."}` : "is using its worktree.";
  throw nameTaken(holder, caller, why, ` Or land that one first: herd merge ${nameIn(caller.scope, holder.name)}`);
}

function nameTaken({ name }: Worker, caller: Caller, why: string, otherwise = ""): HerdError {
  const free = numberedName(name, (candidate) => workerNamed(candidate) !== null);
  const hint = `Use another name, such as ${nameIn(caller.scope, free)}.${otherwise}`;
  return new HerdError("conflict", `A worker named ${name} ${why}`, hint);
}
