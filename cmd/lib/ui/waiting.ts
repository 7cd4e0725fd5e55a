import type { Caller } from "../workers/caller";
import type { WorkerView } from "../workers/view";
import { type WaitOptions, wait, waitForTasks } from "../workers/wait";
import { printWaited } from "./results";

/** Waits for patterns or for one task, prints what came of it, and returns the exit code. */
export async function waitAndPrint(
  what: { patterns: string[] } | { task: WorkerView },
  options: WaitOptions & { json: boolean; caller: Caller },
): Promise<number> {
  const waited = await ("task" in what ? waitForTasks([what.task.taskId ?? 0], options) : wait(what.patterns, options));
  const withPending = "task" in what || what.patterns.length > 0;
  return printWaited(waited, { json: options.json, scope: options.caller.scope, withPending });
}
