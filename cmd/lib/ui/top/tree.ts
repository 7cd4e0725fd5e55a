import type { Colors } from "picocolors/types";
import { fit, oneLine } from "../../base/text";
import { needsAttention } from "../../workers/state";
import type { WorkerView } from "../../workers/view";
import { pad } from "../table";
import { doing, elapsed, stateLabel, tokenCount } from "../workers";

export interface Row {
  view: WorkerView;
  /** Its branch of the tree, and its name. */
  label: string;
}

export function needsPerson(view: WorkerView): boolean {
  return needsAttention(view) || view.requests !== null;
}

export function branchOf({ worktree }: WorkerView): string {
  return worktree?.branch ?? "";
}

/** Each worker below whoever spawned it, heads first. Only those that have every word of `filter` somewhere. */
export function treeOf(views: WorkerView[], filter = ""): Row[] {
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  const kept = words.length > 0 ? views.filter((view) => mentions(view, words)) : views;
  const ids = new Set(kept.map(({ id }) => id));
  const children = Map.groupBy(kept, ({ parent }) => (parent && ids.has(parent) ? parent : null));

  function below(parent: WorkerView, indent: string): Row[] {
    return (children.get(parent.id) ?? []).flatMap((view, index, { length }) => {
      const [twig, trunk] = index === length - 1 ? ["└ ", "  "] : ["├ ", "│ "];
      const name = view.name.startsWith(`${parent.name}/`) ? view.name.slice(parent.name.length + 1) : view.name;
      return [{ view, label: indent + twig + name }, ...below(view, indent + trunk)];
    });
  }

  const roots = (children.get(null) ?? []).toSorted((a, b) => Number(b.head) - Number(a.head));
  return roots.flatMap((view) => [{ view, label: view.name }, ...below(view, "")]);
}

function mentions(view: WorkerView, words: string[]): boolean {
  const { name, kind, state, reason, title, activity, requests } = view;
  const text = [name, kind, state, reason, branchOf(view), title, activity, requests?.[0]?.summary].join(" ");
  return words.every((word) => text.toLowerCase().includes(word));
}

interface Column {
  title: string;
  cell(row: Row, paint: Colors): string;
  width: number;
}

/** The room that the last column gets before others are left out for it. */
const LEAST_FOR_NOW = 24;
const FIRST_TO_GO = ["BRANCH", "KIND", "TOKENS", "TIME"];

/** Widths come from all the rows, so that nothing shifts as the list scrolls or time passes. */
function columnsFor(rows: Row[], width: number): Column[] {
  const widest = (text: (row: Row) => string, least: number, most: number): number =>
    rows.reduce((sofar, row) => Math.max(sofar, Math.min(most, text(row).length)), least);
  const branchWidth = widest(({ view }) => branchOf(view), 0, width / 5);
  let columns: Column[] = [
    { title: "NAME", cell: ({ label }) => label, width: widest(({ label }) => label, 4, width / 3) },
    { title: "STATE", cell: ({ view }, paint) => stateLabel({ ...view, reason: null }, paint), width: 8 },
    { title: "KIND", cell: ({ view }) => view.kind, width: widest(({ view }) => view.kind, 4, 12) },
    { title: "TIME", cell: ({ view }) => elapsed(view).padStart(6), width: 6 },
    { title: "TOKENS", cell: ({ view }) => tokenCount(view).padStart(6), width: 6 },
    {
      title: "BRANCH",
      cell: ({ view }) => oneLine(branchOf(view), 200),
      width: branchWidth && Math.max(6, branchWidth),
    },
  ];
  columns = columns.filter((column) => column.width > 0);
  for (const title of FIRST_TO_GO) {
    const used = columns.reduce((sum, column) => sum + column.width + 2, 2);
    if (width - used < LEAST_FOR_NOW) columns = columns.filter((column) => column.title !== title);
  }
  return columns.map((column) => ({ ...column, width: Math.floor(column.width) }));
}

const REQUEST_VERBS = { permission: "Allow? ", question: "Asks: ", dialog: "Shows ", draft: "Has " };

function now(view: WorkerView): string {
  const [request] = view.requests ?? [];
  if (request) return REQUEST_VERBS[request.type] + oneLine(request.summary, 160);
  if (view.state === "question") return `Has a question${view.detail ? `: ${doing(view)}` : ""}`;
  return doing(view);
}

export interface Window {
  first: number;
  count: number;
  selected?: Row;
  width: number;
}

/** The column titles, then a line for each row in the window. */
export function treeLines(rows: Row[], { first, count, selected, width }: Window, paint: Colors): string[] {
  const columns = columnsFor(rows, width);
  const titles = columns.map(({ title, width }) => pad(title === "TIME" ? "  TIME" : title, width));
  const lines = rows.slice(first, first + count).map((row) => {
    const urgent = needsPerson(row.view);
    const cells = columns.map(({ cell, width }) => pad(cell(row, paint), width));
    const line = `${row === selected ? ">" : " "}${urgent ? "!" : " "}${[...cells, now(row.view)].join("  ")}`;
    if (!urgent && row !== selected) return fit(line, width);
    const plain = Bun.stripANSI(line);
    const cut = row === selected ? paint.inverse(pad(plain, width)) : fit(plain, width);
    return urgent ? paint.bold(paint.yellow(cut)) : cut;
  });
  return [paint.dim(fit(`  ${[...titles, "NOW"].join("  ")}`, width)), ...lines];
}
