import { fit, oneLine, plural } from "../../base/text";
import { pad, wrap } from "../table";
import { stateLabel, tally } from "../workers";
import { hints, rule } from "./overlays";
import { selected, type Top } from "./state";
import type { Size } from "./terminal";
import { layOut } from "./text";
import { branchOf, needsPerson, treeLines } from "./tree";

const SMALLEST: Size = { columns: 24, rows: 6 };
/** From this width the panel is beside the list, and not below it. */
const WIDE = 140;
const LEAST_FOR_PANEL = 4;

/** Every line of the screen. It also scrolls the list to the selection. */
export function frame(top: Top, { columns, rows }: Size): string[] {
  if (columns < SMALLEST.columns || rows < SMALLEST.rows) return fill([fit("Too small. q quits.", columns)], rows);
  const message = messageLines(top, columns).slice(0, Math.min(3, rows - 5));
  const room = { columns, rows: rows - 2 - message.length };
  const body = top.overlay?.body?.(room) ?? listAndPanel(top, room);
  const footer = top.overlay?.footer(columns) ?? keyHints(top, columns);
  return [title(top), ...fill(body, room.rows), ...message, footer].map((line) => fit(line, columns));
}

function fill(lines: string[], rows: number): string[] {
  return Array.from({ length: rows }, (_, row) => lines[row] ?? "");
}

function title({ views, rows, cursor, page, filter, all, paint }: Top): string {
  const notes = [
    filter && `filter "${oneLine(filter, 20)}"`,
    all && "closed too",
    rows.length > page && `${cursor + 1} of ${rows.length}`,
  ];
  return `${paint.bold("herd")}  ${tally(views, paint)}  ${paint.dim(notes.filter(Boolean).join(", "))}`;
}

function messageLines({ message, paint }: Top, columns: number): string[] {
  if (!message) return [];
  return wrap(oneLine(message.text, 600), columns, true).map((line) => paint[message.isError ? "red" : "cyan"](line));
}

function listAndPanel(top: Top, { columns, rows }: Size): string[] {
  if (top.rows.length === 0) {
    const empty = top.filter
      ? "No worker matches. Esc clears the filter."
      : "No workers yet. Start one with herd-spawn.";
    return ["", `  ${empty}`];
  }
  if (columns >= WIDE) {
    const width = Math.floor(columns * 0.58);
    const right = panel(top, { columns: columns - width - 2, rows });
    return fill(list(top, { columns: width, rows }), rows).map(
      (line, row) => `${pad(line, width)}  ${right[row] ?? ""}`,
    );
  }
  const wanted = Math.min(top.rows.length + 1, Math.ceil(rows * 0.55));
  if (rows - wanted < LEAST_FOR_PANEL) return list(top, { columns, rows });
  const above = list(top, { columns, rows: wanted });
  return [...above, ...panel(top, { columns, rows: rows - above.length })];
}

function list(top: Top, { columns, rows }: Size): string[] {
  top.page = rows - 1;
  const latest = Math.min(top.cursor, top.rows.length - top.page);
  top.first = Math.max(0, top.cursor - top.page + 1, Math.min(top.first, latest));
  const window = { first: top.first, count: top.page, selected: top.rows[top.cursor], width: columns };
  return treeLines(top.rows, window, top.paint);
}

function panel(top: Top, { columns, rows }: Size): string[] {
  const { paint, detail } = top;
  const view = selected(top);
  if (!view) return [];
  const facts = [stateLabel(view, paint), view.kind, oneLine(branchOf(view), 60), !view.open && "closed"];
  const heading = rule(`${paint.bold(view.name)}: ${facts.filter(Boolean).join(", ")}`, columns, paint);
  if (detail?.id !== view.id) return [heading];
  const lines = layOut(detail.sections, columns, paint);
  if (lines.length < rows || detail.live) return [heading, ...lines.slice(1 - rows)];
  const more = paint.dim(`… ${plural(lines.length - rows + 2, "more line")}: enter`);
  return [heading, ...lines.slice(0, rows - 2), more];
}

/** The keys that apply to the selected worker, as far as they fit. */
function keyHints(top: Top, columns: number): string {
  const view = selected(top);
  const asks = (type: string): boolean => view?.requests?.some((request) => request.type === type) ?? false;
  const offers: [applies: unknown, key: string, does: string][] = [
    [asks("permission"), "a", "allow"],
    [asks("permission") || asks("question"), "n", "deny"],
    [asks("question") || view?.state === "question", "s", "answer"],
    [top.rows.some((row) => row.view !== view && needsPerson(row.view)), "tab", "next !"],
    [view, "enter", "read"],
    [view?.pane, "t", "go to"],
    [view && !view.head && !view.requests && view.state !== "question", "s", "send"],
    [view && branchOf(view), "d", "diff"],
    [view?.open, "x", "kill"],
    [true, "/", "filter"],
    [true, "?", "help"],
    [true, "q", "quit"],
  ];
  const pairs = offers.flatMap(([applies, ...pair]) => (applies ? [pair] : []));
  while (pairs.length > 2 && Bun.stringWidth(hints(pairs, top.paint)) > columns) pairs.splice(-3, 1);
  return hints(pairs, top.paint);
}
