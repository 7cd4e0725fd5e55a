import type { Colors } from "picocolors/types";
import { formatDuration } from "../base/duration";
import { oneLine, safeText, shellQuote } from "../base/text";
import { cronRuns } from "../loops/daemon";
import type { LoopView } from "../loops/list";
import type { LoopRun } from "../loops/records";
import { colors, isTerminal } from "./colors";
import { note, output, print } from "./print";
import { table } from "./table";

const RUN_COLORS = {
  queued: "dim",
  running: "cyan",
  done: "green",
  failed: "red",
  timeout: "red",
  lost: "red",
  stopped: "yellow",
  skipped: "dim",
} as const;

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/** In the reader's own zone. */
function clock(time: string | null | undefined): string {
  if (!time) return "";
  const date = new Date(time);
  const wall = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return `${WEEKDAYS[date.getDay()]} ${wall.toISOString().slice(0, 16).replace("T", " ")}`;
}

function stateOf({ state }: LoopRun, paint: Colors): string {
  return paint[RUN_COLORS[state]](state);
}

/** Only a loop that is to run once can have a next time that has passed: nothing started it then. */
function nextCell(time: string | undefined, paint: Colors): string {
  return time && Date.parse(time) < Date.now() - 60_000 ? paint.yellow("overdue") : clock(time);
}

function fitted(header: string[], rows: string[][], paint: Colors): string {
  const width = (isTerminal(1) && process.stdout.columns) || Infinity;
  return rows.length === 0 ? "" : table([header.map((cell) => paint.dim(cell)), ...rows], width);
}

export function loopTable(loops: LoopView[]): string {
  const paint = colors();
  const rows = loops.map(({ name, schedule, state, next, active, last, argv }) => [
    name,
    schedule ?? "once",
    state === "scheduled" ? nextCell(next[0], paint) : paint.yellow(state),
    last ? `${stateOf(last, paint)}, ${formatDuration(Date.now() - Date.parse(last.endedAt ?? ""))} ago` : "",
    active.map((run) => run.detail ?? `${run.run} ${stateOf(run, paint)}`).join(", "),
    oneLine(argv.map(shellQuote).join(" "), 120),
  ]);
  return fitted(["NAME", "SCHEDULE", "NEXT", "LAST", "NOW", "COMMAND"], rows, paint);
}

export function runTable(runs: LoopRun[]): string {
  const paint = colors();
  const rows = runs.map((run) => [
    run.scope,
    stateOf(run, paint),
    clock(run.startedAt ?? run.createdAt),
    run.startedAt
      ? formatDuration((run.endedAt ? Date.parse(run.endedAt) : Date.now()) - Date.parse(run.startedAt))
      : "",
    oneLine(run.detail ?? "", 160),
  ]);
  return fitted(["RUN", "STATE", "STARTED", "TIME", "DETAIL"], rows, paint);
}

export function runLine(run: LoopRun): string {
  return `${run.scope} ${run.state}${run.detail ? `: ${oneLine(run.detail, 300)}` : ""}`;
}

export async function printLog(pieces: AsyncIterable<string>): Promise<void> {
  for await (const text of pieces) output(safeText(text));
}

/** When it will run, and whatever would keep it from running then. */
export function printSchedule(loop: LoopView, json: boolean): void {
  const { name, state, next, timeZone, command } = loop;
  const heading = `${name} ${state === "scheduled" ? "runs" : "is due"} ${loop.onceAt ? "once, at" : "next at"}:`;
  print(loop, { json, as: () => [heading, ...next.map((time) => `  ${clock(time)}`)].join("\n") });
  if (loop.schedule && process.env.TZ && process.env.TZ !== timeZone) {
    note(`cron reads the schedule in the system's zone, ${timeZone}. The times above are in yours, ${process.env.TZ}.`);
  }
  if (state === "unscheduled") {
    note(`There is no crontab program here, so nothing will start it. Have another scheduler run:\n  ${command}`);
    note(`Or install cron, and then run: herd loop resume ${name}`);
  } else if (cronRuns() === false) {
    note(`No cron daemon seems to be running. Start it, or have another scheduler run:\n  ${command}`);
  }
  const keys = Object.keys(process.env).filter((key) =>
    /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI)_.*(KEY|AUTH_TOKEN)$/.test(key),
  );
  if (keys.length > 0)
    note(`herd stores no secret, so a scheduled run will not have ${keys.join(" or ")} from this shell.`);
}
