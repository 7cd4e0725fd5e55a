import type { Colors } from "picocolors/types";
import { formatDuration } from "../base/duration";
import { oneLine } from "../base/text";
import { describeRequest } from "../workers/quote";
import { needsAttention } from "../workers/state";
import type { WorkerView } from "../workers/view";
import { colors, isTerminal } from "./colors";
import { withTildes } from "./home";
import { table } from "./table";

const STATE_COLORS = {
  queued: "dim",
  starting: "cyan",
  working: "cyan",
  blocked: "yellow",
  question: "yellow",
  stalled: "yellow",
  done: "green",
  failed: "red",
} as const;

export function stateLabel({ state, reason }: WorkerView, paint: Colors): string {
  return state ? paint[STATE_COLORS[state]](reason ? `${state} (${reason})` : state) : "head";
}

/** How many are in each state, with those that need a person first. */
export function tally(views: WorkerView[], paint: Colors): string {
  const byState = Object.groupBy(views, (view) => (needsAttention(view) ? "attention" : (view.state ?? "head")));
  const waiting = byState.attention?.length;
  const counts = (["working", "starting", "queued", "done", "failed"] as const).map(
    (state) => byState[state] && paint[STATE_COLORS[state]](`${byState[state].length} ${state}`),
  );
  return [waiting && paint.bold(paint.yellow(`${waiting} ${waiting === 1 ? "needs" : "need"} you`)), ...counts]
    .filter(Boolean)
    .join(", ");
}

/** How long the task has run, or ran. */
export function elapsed({ startedAt, endedAt }: WorkerView): string {
  return startedAt ? formatDuration((endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt)) : "";
}

export function tokenCount({ tokens }: WorkerView): string {
  if (!tokens) return "";
  const total = tokens.input + tokens.output;
  if (total < 1000) return String(total);
  return total < 999_950 ? `${(total / 1000).toFixed(1)}k` : `${(total / 1e6).toFixed(1)}M`;
}

/** What it needs, what it is doing, or what it was asked: whichever says most now. */
export function doing(view: WorkerView): string {
  if (view.requests?.[0]) return describeRequest(view.requests[0]);
  return withTildes(oneLine(view.detail ?? view.activity ?? view.title ?? view.cwd, 160));
}

function standing(view: WorkerView, paint: Colors): string {
  return stateLabel(view, paint) + (view.open ? "" : paint.dim(", closed"));
}

export function workerTable(views: WorkerView[]): string {
  if (views.length === 0) return "";
  const paint = colors();
  const rows = views.map((view) => [
    view.name,
    view.id,
    view.kind,
    standing(view, paint) + (view.unread ? paint.bold(" *") : ""),
    elapsed(view),
    tokenCount(view),
    doing(view),
  ]);
  const header = ["NAME", "ID", "KIND", "STATE", "TIME", "TOKENS", "NOW"].map((cell) => paint.dim(cell));
  return table([header, ...rows], (isTerminal(1) && process.stdout.columns) || Infinity);
}

export function noWorkers(all: boolean): string {
  return all ? "No workers." : "No open workers. --all lists closed ones too.";
}

export function workerLines(views: WorkerView[]): string {
  const paint = colors();
  return views.map((view) => `${view.name}: ${view.head && view.open ? "open" : standing(view, paint)}`).join("\n");
}
