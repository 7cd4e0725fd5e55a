import { plainLines, undimmed } from "../screen";
import type { Look } from "../tab";

const RULE = /^───/;
const SCROLLED = /↑ \d+ more/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the cursor, in reverse video, on a dim placeholder's first letter
const CURSOR_ON_PLACEHOLDER = /\u001b\[(?:0;)?7m[^\u001b]{1,2}(?=(?:\u001b\[0m)?\u001b\[(?:0;)?2m)/;
const DIALOG_FOOTER = /\besc to (cancel|exit|go back|close)|enter to (confirm|select|continue)/i;
const DIALOG_ABOVE_DRAFT = /^\s*Send or clear your message/;
const SPINNER = /^[·✢✳✶✻✽*] \S[^·]*…/;

/** The input box is a line that starts with `❯`, between two rules. A dialog takes its place, or sits above a draft. */
export function look(screen: string): Look {
  const lines = plainLines(screen);
  const ruleAbove = (end: number): number => lines.findLastIndex((line, index) => index < end && RULE.test(line));
  const between = (start: number, end?: number): string[] => lines.slice(start + 1, end).filter((line) => line !== "");
  const bottom = ruleAbove(lines.length);
  const below = between(bottom);
  if (DIALOG_FOOTER.test(below.slice(-2).join(" ")) || below.some((line) => /^\s*❯ 1\. /.test(line)))
    return dialog(below);

  const top = ruleAbove(bottom);
  if (top < 0 || !(/^[❯!]/.test(lines[top + 1] ?? "") || SCROLLED.test(lines[top] ?? ""))) return { is: "unknown" };
  const above = between(ruleAbove(top), top);
  if (above.slice(-3).some((line) => DIALOG_ABOVE_DRAFT.test(line))) return dialog(above);

  const box = screen.split(/\r?\n/).slice(top + 1, bottom);
  const typed = box.map((line) => undimmed(line.replace(CURSOR_ON_PLACEHOLDER, "")));
  const text = typed.join("\n").replace(/^❯/, "").trim();
  // The footer says nothing of a turn while there is a draft, and the spinner hides while a reply streams.
  const spinning = SPINNER.test(above.findLast((line) => /^\S/.test(line)) ?? "");
  if (spinning || below.some((line) => /esc to int/.test(line))) return { is: "busy", draft: text !== "" };
  return text === "" ? { is: "ready" } : { is: "draft", text };
}

function dialog(lines: string[]): Look {
  const text = lines.map((line) => line.replace("❯", " ").trim()).filter((line) => !/^╌+$/.test(line));
  const title = text.find((line) => line.endsWith("?") && !line.startsWith("Do you want to proceed")) ?? text[0] ?? "";
  return { is: "dialog", request: { type: "dialog", summary: title, detail: text.join("\n") } };
}
