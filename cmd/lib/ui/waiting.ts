import type { Caller } from "../workers/caller";
import { hasEnded } from "../workers/state";
import type { WorkerView } from "../workers/view";
import { type ProgressOption, type WaitOptions, wait, waitForTasks } from "../workers/wait";
import { colors } from "./colors";
import { liveLines } from "./progress";
import { printWaited } from "./results";
import { table } from "./table";
import { doing, elapsed, stateLabel, tally, tokenCount } from "./workers";

/** Waits for patterns or for one task, prints what came of it, and returns the exit code. */
export async function waitAndPrint(
  what: { patterns: string[] } | { task: WorkerView },
  options: WaitOptions & { json: boolean; caller: Caller },
): Promise<number> {
  const waited = await withProgress((progress) =>
    "task" in what
      ? waitForTasks([what.task.taskId ?? 0], { ...options, ...progress })
      : wait(what.patterns, { ...options, ...progress }),
  );
  const withPending = "task" in what || what.patterns.length > 0;
  return printWaited(waited, { json: options.json, scope: options.caller.scope, withPending });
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
