import { plainLines, undimmed } from "../screen";
import type { Look } from "../tab";

const RULE = /^─{8,}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the cursor, in reverse video, on a dim placeholder's first letter
const CURSOR_ON_PLACEHOLDER = /\u001b\[(?:0;)?7m[^\u001b]{1,2}(?=(?:\u001b\[0m)?\u001b\[(?:0;)?2m)/;
const DIALOG_FOOTER = /\besc to (cancel|exit|go back|close)|enter to (confirm|select|continue)/i;

/** The input box is a line that starts with `❯`, between two rules. A dialog takes its place. */
export function look(screen: string): Look {
  const lines = plainLines(screen);
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && RULE.test(line));
  const below = lines.slice(bottom + 1).filter((line) => line !== "");
  if (DIALOG_FOOTER.test(below.at(-1) ?? "") || below.some((line) => /^\s*❯ 1\. /.test(line))) {
    const title = below.find((line) => /\?$/.test(line) && !/^\s*Do you want to proceed/.test(line)) ?? below[0] ?? "";
    const detail = below.map((line) => line.replace("❯", " ").trim()).filter((line) => !/^╌+$/.test(line));
    return { is: "dialog", request: { type: "dialog", summary: title.trim(), detail: detail.join("\n") } };
  }
  if (top < 0 || !/^[❯!]/.test(lines[top + 1] ?? "")) return { is: "unknown" };
  const box = screen
    .split(/\r?\n/)
    .slice(top + 1, bottom)
    .map((line) => line.replace(CURSOR_ON_PLACEHOLDER, ""));
  const text = box.map(undimmed).join("\n").replace(/^❯/, "").trim();
  if (below.some((line) => /esc to interrupt/.test(line))) return { is: "busy", draft: text !== "" };
  return text === "" ? { is: "ready" } : { is: "draft", text };
}
