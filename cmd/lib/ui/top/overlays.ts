import type { Colors } from "picocolors/types";
import { fit, visibleText } from "../../base/text";
import type { Detail } from "./detail";
import { moved } from "./keys";
import type { Overlay, Top } from "./state";
import { layOut } from "./text";

/** Keys, each with what it does, for the footer. */
export function hints(pairs: [key: string, does: string][], paint: Colors): string {
  return pairs.map(([key, does]) => `${paint.bold(key)} ${paint.dim(does)}`).join("  ");
}

/** A title on a line across the screen. */
export function rule(title: string, width: number, paint: Colors): string {
  const start = fit(`${paint.dim("──")} ${title} `, width);
  return start + paint.dim("─".repeat(Math.max(0, width - Bun.stringWidth(start))));
}

export interface Pager extends Overlay {
  /** Whether its last line has been on the screen. */
  wasRead(): boolean;
}

/** Text to scroll through, on the whole screen. */
export function pager(top: Top, title: string, content: () => Detail): Pager {
  /** Null until it is scrolled, and again at the end of a text that grows. */
  let scrolled: number | null = null;
  let [first, last, page, total] = [0, 0, 1, 0];
  let read = false;
  return {
    wasRead: () => read,
    body({ columns, rows }) {
      const { sections, live } = content();
      const lines = layOut(sections, columns, top.paint);
      [page, total] = [rows - 1, lines.length];
      last = Math.max(0, total - page);
      first = Math.min(last, scrolled ?? (live ? last : 0));
      read ||= first === last;
      return [rule(top.paint.bold(title), columns, top.paint), ...lines.slice(first, first + page)];
    },
    footer() {
      const place = `scroll (${first + 1}-${Math.min(total, first + page)} of ${total})`;
      return hints([["esc", "back"], ...(last > 0 ? [["↑↓ space", place] as [string, string]] : [])], top.paint);
    },
    press(key) {
      if (["escape", "q", "return", "left"].includes(key.name)) top.overlay = null;
      const to = moved(key, first, last, page);
      if (to === undefined) return;
      first = to;
      scrolled = to === last && content().live ? null : to;
    },
  };
}

export interface Prompt {
  label: string;
  text?: string;
  changed?(text: string): void;
  submit?(text: string): void;
  cancel?(): void;
}

/** A line to type, in the footer. What was on the screen stays there. */
export function prompt(top: Top, { label, text = "", changed, submit, cancel }: Prompt): Overlay {
  return {
    body: top.overlay?.body,
    footer(columns) {
      const start = fit(label, Math.floor(columns / 2));
      const room = columns - Bun.stringWidth(start) - 3;
      const typed = visibleText(text.slice(-4 * columns)).replace(/[\n\t]/g, (each) => (each === "\n" ? "↵" : " "));
      return `${top.paint.bold(start)} ${Bun.stringWidth(typed) > room ? Bun.sliceAnsi(typed, -room) : typed}█`;
    },
    press(key) {
      if (key.name === "return" || key.name === "escape") {
        top.overlay = null;
        return key.name === "return" ? submit?.(text) : cancel?.();
      }
      if (key.name === "backspace")
        text = text.slice(0, new Intl.Segmenter().segment(text).containing(text.length - 1)?.index);
      else if (key.name === "ctrl-w") text = text.trimEnd().slice(0, text.trimEnd().lastIndexOf(" ") + 1);
      else text = key.name === "ctrl-u" ? "" : text + key.text;
      changed?.(text);
    },
  };
}

/** Asks in the footer. Only `y` is a yes. */
export function confirm(top: Top, question: string): Promise<boolean> {
  // The person has gone on to something else meanwhile.
  if (top.overlay) return Promise.resolve(false);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  top.overlay = {
    footer: (columns) => `${top.paint.bold(top.paint.red(fit(question, columns - 6)))} (y/n)`,
    press({ name }) {
      top.overlay = null;
      resolve(name === "y");
    },
  };
  top.redraw();
  return promise;
}
