import type { Dialect } from "../followed-tab";
import { callShown, type RequestFields } from "../requests";
import { plainLines, squeeze } from "../screen";
import type { Look } from "../tab";
import { apiError } from "./errors";

const RULE = /^─{8,}/;
const PROMPT = /^ ?[>*!]( |$)/;
const EMPTY = /^ ?[>*] +(Type your message or |Press 'Esc' for NORMAL mode)/;
const CHOICE = /^(● )?1\. /;
const HIDDEN = /^\.\.\. .*hidden.* \.\.\.$/;

/** The input box is a line that starts with `>`, just under a rule. A dialog is a frame that takes its place. */
export function look(screen: string, calls: RequestFields[]): Look {
  const lines = plainLines(screen);
  const input = inputRow(lines);
  // After its trust dialog it starts anew, and its old screen stays up meanwhile.
  const restart = lines.findLastIndex((line) => line.includes("Gemini CLI is restarting"));
  if (restart > lines.findLastIndex((line) => /Gemini CLI v\d/.test(line)) && restart > input - 12) {
    return { is: "settling" };
  }
  const frame = lastFrame(lines.slice(input + 1));
  if (frame.some((line) => /^● |Enter to (select|submit)/.test(line))) {
    return { is: "dialog", request: requestOf(frame, calls) };
  }
  if (input < 0 || frame.length > 0) return { is: "unknown" };
  const status = lines.slice(Math.max(0, input - 8), input).join("\n");
  const after = lines.slice(input + 1);
  const end = after.findIndex((line) => line !== "" && !line.startsWith("  "));
  const box = [lines[input]?.replace(/^ ?[>*]/, ""), ...after.slice(0, end < 0 ? undefined : end)];
  const text = EMPTY.test(lines[input] ?? "") ? null : box.join("\n").trim();
  if (/\(esc to cancel, \d|Queued \(press/.test(status)) return { is: "busy", draft: text !== null };
  if (/Resuming session\.\.\./.test(status)) return { is: "settling" };
  return text === null ? { is: "ready" } : { is: "draft", text };
}

/** Past prompts start with `>` too, but have no rule above them. */
function inputRow(lines: string[]): number {
  const row = lines.findLastIndex((line) => PROMPT.test(line));
  return lines.slice(Math.max(0, row - 5), Math.max(0, row)).some((line) => RULE.test(line)) ? row : -1;
}

/** The text inside the last frame. An inner frame's lines keep their bar. */
function lastFrame(lines: string[]): string[] {
  const bottom = lines.findLastIndex((line) => /^ ?╰/.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && !/^ ?│/.test(line));
  return lines
    .slice(top + 1, Math.max(0, bottom))
    .map((line) => line.replace(/^ ?│|│$/g, "").trim())
    .filter((line) => line !== "");
}

function requestOf(frame: string[], calls: RequestFields[]): RequestFields {
  const words = frame.map((line) => line.replace(/^● /, ""));
  const asked = frame[0] === "Answer Questions" ? calls.find(({ type }) => type === "question") : null;
  const call = asked ?? (words.includes("1. Allow once") ? approval(frame, calls) : null);
  const summary = words.find((line) => line.endsWith("?")) ?? words[0] ?? "";
  return call ?? { type: "dialog", summary, detail: words.join("\n") };
}

function approval(frame: string[], calls: RequestFields[]): RequestFields | null {
  const shell = calls.filter(({ tool }) => tool === "run_shell_command");
  const others = calls.filter((call) => !shell.includes(call));
  const inner = frame.filter((line) => line.startsWith("│")).map((line) => line.replace(/^│|│$/g, "").trim());
  if (frame.some((line) => /^Allow execution of \[Shell\]/.test(line))) {
    const cut = HIDDEN.test(inner[0] ?? "");
    const shown = inner.slice(cut ? 1 : 0).join("\n");
    // A subagent's calls are in a transcript of its own.
    const asShown: RequestFields = { type: "permission", tool: "run_shell_command", summary: shown };
    return callShown(shell, shown, cut ? "end" : "all") ?? (cut || shown === "" ? null : asShown);
  }
  // The dialog names a file by the end of its path, an MCP tool by its name, and a page by its address.
  const text = squeeze(frame.join(""));
  const named = others.filter(({ tool, summary }) => {
    const mark = summary.includes("{")
      ? (/https?:[^\s"]+/.exec(summary)?.[0] ?? tool?.split("_").at(-1))
      : summary.split(/[/ ]/).at(-1);
    return mark && text.includes(mark);
  });
  // It asks about its calls in order.
  return named[0] && named.every(({ summary }) => summary === named[0]?.summary) ? named[0] : null;
}

/** At a usage limit it offers to keep trying, or to stop. */
export const failure: NonNullable<Dialect["failure"]> = (screen) => {
  const frame = lastFrame(plainLines(screen));
  const key = frame.map((line) => /^(?:● )?(\d)\. Stop$/.exec(line)?.[1]).find(Boolean);
  if (!key || !/^(Usage limit reached|We are currently experiencing high demand)/.test(frame[0] ?? "")) return null;
  const words = frame.slice(
    0,
    frame.findIndex((line) => CHOICE.test(line)),
  );
  return { key, error: apiError(words.filter((line) => !line.startsWith("/")).join("\n")) };
};
