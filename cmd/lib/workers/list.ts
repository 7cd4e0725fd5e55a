import type { Worker } from "../store/types";
import { currentWorkers, workersWithPrefix } from "../store/workers";
import { type CallerOption, currentCaller } from "./caller";
import { findWorker, matchAll } from "./find";
import { hasWildcard } from "./names";
import { settle } from "./settle";
import { type ViewOptions, viewOf, type WorkerView } from "./view";

export interface ListOptions {
  /** Closed workers too. Without it, a closed one is listed only while its result is unread, or when named. */
  all?: boolean;
}

/** Everyone's workers and heads, oldest first. */
export async function list(
  pattern?: string,
  options: ListOptions & ViewOptions & CallerOption = {},
): Promise<WorkerView[]> {
  await settle();
  const view = (workers: Worker[]): WorkerView[] => workers.map((worker) => viewOf(worker, undefined, options));
  if (pattern === undefined) return view(options.all ? workersWithPrefix("") : currentWorkers());
  const { caller = currentCaller() } = options;
  const matches = matchAll(pattern, caller.scope);
  if (!hasWildcard(pattern)) return view(options.all && matches.length > 0 ? matches : [findWorker(pattern, caller)]);
  const current = new Set(currentWorkers().map(({ id }) => id));
  return view(matches.filter(({ id }) => options.all || current.has(id)));
}
