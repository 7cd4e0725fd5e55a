import type { Colors } from "picocolors/types";
import { safeText, visibleText } from "../../base/text";
import { wrap } from "../table";

/** Some text to read, under a heading. The heading is herd's own, and the text anyone's. */
export interface Section {
  heading?: string;
  text: string;
  /** `exact` hides nothing, for what is about to be approved. A `screen` is cut at the edge, and prose wrapped. */
  as?: "exact" | "screen" | "diff" | "own";
}

/** Characters that take no room, or whose width terminals disagree on, and which could so hide others. */
const UNSEEN = /[\p{Cf}\p{Cn}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]/gu;

const DIFF_COLORS = [
  [/^(diff |index |--- |\+\+\+ )/, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
] as const;

let last: { key: unknown[]; lines: string[] } | undefined;

/** Safe lines of at most `width` columns. A bar starts each that is not herd's own, and a broken bar continues one. */
export function layOut(sections: Section[], width: number, paint: Colors): string[] {
  const key = [sections, width, paint.isColorSupported];
  if (!last || !Bun.deepEquals(key, last.key))
    last = { key, lines: sections.flatMap((section) => sectionLines(section, width, paint)) };
  return last.lines;
}

function sectionLines({ heading, text, as }: Section, width: number, paint: Colors): string[] {
  const safe =
    as === "exact"
      ? visibleText(text).replace(UNSEEN, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`)
      : safeText(text).trimEnd();
  const [start, more] = as === "own" ? ["  ", "  "] : [paint.dim("│ "), paint.dim("┆ ")];
  const lines = (safe === "" ? [] : safe.replaceAll("\t", "    ").split("\n")).flatMap((line) => {
    const color = as === "diff" && DIFF_COLORS.find(([pattern]) => pattern.test(line))?.[1];
    const parts =
      as === "screen"
        ? wrap(line, width - 2, false).slice(0, 1)
        : wrap(line, width - 2, as === undefined || as === "own");
    return parts.map((part, index) => (index === 0 ? start : more) + (color ? paint[color](part) : part));
  });
  return [...(heading ? wrap(heading, width, true).map((line) => paint.bold(line)) : []), ...lines];
}
