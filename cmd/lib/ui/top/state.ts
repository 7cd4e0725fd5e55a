import type { Colors } from "picocolors/types";
import { asHerdError } from "../../base/errors";
import type { Caller } from "../../workers/caller";
import type { WorkerView } from "../../workers/view";
import type { Detail } from "./detail";
import type { Key } from "./keys";
import type { Size } from "./terminal";
import { needsPerson, type Row, treeOf } from "./tree";

/**
 * Something that has the keyboard in place of the list. Only a key closes one: if it closed by itself, what the person
 * was typing would run as commands.
 */
export interface Overlay {
  press(key: Key): void;
  /** Covers the list and the panel. */
  body?(size: Size): string[];
  footer(columns: number): string;
}

export interface Top {
  caller: Caller;
  paint: Colors;
  /** Whether closed workers are listed too. */
  all: boolean;
  filter: string;
  views: WorkerView[];
  rows: Row[];
  /** The selected row, the first on show, and how many fit. */
  cursor: number;
  first: number;
  page: number;
  detail: (Detail & { id: string }) | null;
  /** The request that the panel last showed, and since when. */
  shown: { requestId: string | undefined; since: number };
  overlay: Overlay | null;
  message: { text: string; isError: boolean } | null;
  /** Messages that were typed and not delivered, by worker. */
  drafts: Map<string, string>;
  /** Operations under way. */
  pending: Set<Promise<unknown>>;
  redraw(): void;
  reload(): void;
  quit(): void;
}

export function selected(top: Top): WorkerView | undefined {
  return top.rows[top.cursor]?.view;
}

/** Builds the rows again. The selection stays with its worker; the first is someone who needs a person. */
export function arrange(top: Top): void {
  const id = selected(top)?.id;
  top.rows = treeOf(top.views, top.filter);
  const found = top.rows.findIndex(({ view }) => (id ? view.id === id : needsPerson(view)));
  top.cursor = found >= 0 ? found : Math.max(0, Math.min(top.cursor, top.rows.length - 1));
}

export function say(top: Top, text: string | null, isError = false): void {
  top.message = text ? { text, isError } : null;
  top.redraw();
}

export function sayError(top: Top, error: unknown): void {
  const { message, hint } = asHerdError(error);
  say(top, `${message} ${hint}`, true);
}

/** Runs an operation while the screen stays live, and shows how it went. */
export function perform(top: Top, operation: () => Promise<string | null>): void {
  const done = operation()
    .then((outcome) => say(top, outcome))
    .catch((error) => sayError(top, error))
    .finally(() => top.pending.delete(done));
  top.pending.add(done);
}
