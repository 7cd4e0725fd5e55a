import { lastTask } from "../store/tasks";
import type { Caller } from "../workers/caller";
import { hasWildcard } from "../workers/names";
import { type MergeOptions, type MergeResult, merge, wasSkipped } from "../workers/worktrees/merge";
import type { Targets } from "./api";
import { known } from "./options";
import { workersFor } from "./roster";
import { session } from "./session";

interface Merged {
  result: MergeResult;
  /** The worker's newest task at the time. */
  taskId: number | undefined;
}

/** A merge whose outcomes a resumed run is given again, so that it takes the same path as before. */
export async function mergeWorkers(targets: Targets, options: MergeOptions, caller: Caller): Promise<MergeResult[]> {
  known("merge", options);
  const named = [targets].flat().filter((target) => typeof target !== "string" || !hasWildcard(target));
  const asked = new Set((await workersFor(named, caller)).map(({ id }) => id));
  const ids = (await workersFor(targets, caller))
    .filter(({ id, worktree }) => worktree || asked.has(id))
    .toSorted((a, b) => a.createdAt - b.createdAt)
    .map(({ id }) => id);
  if (options.dryRun) return merge(ids, { ...options, caller });

  const entries = new Map(ids.map((id) => [id, session().journal.entry<Merged>(["merge", id])]));
  const results = new Map<string, MergeResult>();
  for (const [id, { earlier }] of entries) {
    // A skip that the workflow did not act on is tried again, as someone may have cured its cause.
    if (earlier && (!wasSkipped(earlier.result) || lastTask(id)?.id !== earlier.taskId))
      results.set(id, earlier.result);
  }
  const onProgress: MergeOptions["onProgress"] = (progress) => {
    const { id, result } = progress;
    if (result) {
      results.set(id, result);
      entries.get(id)?.record({ result, taskId: lastTask(id)?.id });
    }
    options.onProgress?.(progress);
  };
  const rest = ids.filter((id) => !results.has(id));
  await merge(rest, { ...options, onProgress, caller });
  return ids.flatMap((id) => results.get(id) ?? []);
}
