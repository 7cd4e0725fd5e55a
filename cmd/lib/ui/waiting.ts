import { tasksNeedingAttention } from "../store/tasks";
import type { Caller } from "../workers/caller";
import { nameIn } from "../workers/names";
import { hasEnded } from "../workers/state";
import { viewOfTask, type WorkerView } from "../workers/view";
import { type ProgressOption, type WaitOptions, wait, waitForTasks } from "../workers/wait";
import { colors } from "./colors";
import { note } from "./print";
import { liveLines } from "./progress";
import { printWaited } from "./results";
import { table } from "./table";
import { doing, elapsed, stateLabel, tally, tokenCount } from "./workers";

/** Waits for patterns or for one task, prints what came of it, and returns the exit code. */
export async function waitAndPrint(
  what: { patterns: string[] } | { task: WorkerView },
  options: WaitOptions & { json: boolean; caller: Caller },
): Promise<number> {
  if ("patterns" in what && what.patterns.length === 0) remindOfRequests(options.caller);
  const waited = await withProgress((progress) =>
    "task" in what
      ? waitForTasks([what.task.taskId ?? 0], { ...options, ...progress })
      : wait(what.patterns, { ...options, ...progress }),
  );
  const withPending = "task" in what || what.patterns.length > 0;
  return printWaited(waited, { json: options.json, scope: options.caller.scope, withPending });
}

/** A request is given once, as it may be a person's to answer. A wait that is silent behind one would look hung. */
function remindOfRequests({ owner, scope }: Caller): void {
  for (const task of tasksNeedingAttention().filter((each) => each.owner === owner && each.news === each.seen)) {
    const name = nameIn(scope, viewOfTask(task, { texts: false }).name);
    note(`${name} still needs attention (${task.state}). To see why again: herd-wait ${name}`);
  }
}

/** Runs a wait, with a live line for each worker on a terminal. */
export async function withProgress<T>(waiting: (progress: ProgressOption) => Promise<T>): Promise<T> {
  let changed: (() => WorkerView[]) | undefined;
  let views: WorkerView[] = [];
  using _ = liveLines(({ spinner, rows }) => {
    views = changed?.() ?? views;
    changed = undefined;
    return progressLines(views, spinner, rows);
  });
  return await waiting({
    onChange(read) {
      changed = read;
    },
  });
}

function progressLines(views: WorkerView[], spinner: string, rows: number): string[] {
  const paint = colors(2);
  const crowded = views.length > rows;
  const rank = (view: WorkerView): number => (hasEnded(view) ? 2 : Number(view.state === "queued"));
  const shown = crowded ? views.toSorted((a, b) => rank(a) - rank(b)).slice(0, rows - 1) : views;
  const cells = shown.map((view) => [
    `${view.state === "starting" || view.state === "working" ? paint.cyan(spinner) : " "} ${view.name}`,
    stateLabel(view, paint),
    elapsed(view),
    tokenCount(view),
    paint.dim(doing(view)),
  ]);
  return [...(cells.length > 0 ? table(cells).split("\n") : []), ...(crowded ? [`  ${tally(views, paint)}`] : [])];
}
