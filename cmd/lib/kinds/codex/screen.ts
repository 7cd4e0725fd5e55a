import { callShown, type RequestFields } from "../requests";
import { plainLines, undimmed } from "../screen";
import type { Look } from "../tab";

const RULE = /^─{8,}/;
const FOOTER = /\benter(\/esc)? (to )?(confirm|continue|submit|select)|\besc (to )?(cancel|go back)/i;
const CHOSEN = /^\s*[›>] \d+\. /;
const APPROVAL = /^\s*Would you like to (run the following command|make the following edits)\?$/;
const CUT = /^\s*\[… \d+ lines\]/;
const EDIT = "apply_patch";

/** The input box is a line that starts with `›`, between two rules. A dialog takes its place. */
export function look(screen: string, calls: RequestFields[]): Look {
  const lines = plainLines(screen);
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && RULE.test(line));
  const below = lines.slice(bottom + 1).filter((line) => line !== "");
  const boxed = top >= 0 && /^[›!]/.test(lines[top + 1] ?? "");
  if (below.some((line) => CHOSEN.test(line)) && (boxed || FOOTER.test(below.slice(-2).join(" ")))) {
    return { is: "dialog", request: approval(below, calls) ?? dialog(below) };
  }
  if (!boxed) return { is: "unknown" };
  const box = screen.split(/\r?\n/).slice(top + 1, bottom);
  const text = box.map(undimmed).join("\n").replace(/^›/, "").trim();
  const status = lines.slice(0, top).findLast((line) => line !== "") ?? "";
  if (/\(.*esc to interrupt\)/.test(status)) return { is: "busy", draft: text !== "" };
  return text === "" ? { is: "ready" } : { is: "draft", text };
}

function approval(lines: string[], calls: RequestFields[]): RequestFields | null {
  // The first title after the conversation's last line, as a command can hold such a line too.
  const options = lines.findLastIndex((line) => /^[› ] 1\. Yes, proceed \(y\)/.test(line));
  const history = lines.findLastIndex((line, index) => index < options && /^\S/.test(line));
  const title = lines.findIndex((line, index) => index > history && APPROVAL.test(line));
  if (title < 0 || options < title) return null;
  const body = lines.slice(title + 1, options).map((line) => line.slice(2));
  if (lines[title]?.includes("edits")) return edit(body, calls);
  const start = body.findIndex((line) => line.startsWith("$ "));
  if (start < 0) return null;
  const cut = CUT.test(body.at(-1) ?? "");
  const shown = body
    .slice(start, cut ? -1 : undefined)
    .join("\n")
    .slice(2);
  const summary = callShown(calls, shown, cut ? "start" : "all")?.summary ?? (cut ? null : shown);
  const detail =
    body
      .slice(0, start)
      .filter((line) => line !== "Environment: local")
      .join("\n") || null;
  return summary === null ? null : { type: "permission", tool: "shell", summary, detail };
}

function edit(body: string[], calls: RequestFields[]): RequestFields | null {
  const files = body.join("").split("Destination: ").slice(1);
  if (files.length === 0 || body.some((line) => CUT.test(line))) return null;
  const patches = calls.filter(({ tool }) => tool === EDIT).map(({ summary }) => summary);
  return { type: "permission", tool: EDIT, summary: `${EDIT} ${files.join(" ")}`, detail: patches.join("\n") || null };
}

function dialog(lines: string[]): RequestFields {
  const words = lines.map((line) => line.replace(/^\s*[›>]/, "").trim()).filter((line) => /\w/.test(line));
  const options = words.findLastIndex((line) => line.startsWith("1. "));
  const question = words.slice(0, options).findLast((line) => line.includes("?"));
  const summary = question?.replace(/\?.*/, "?") ?? words[0] ?? "";
  return { type: "dialog", summary, detail: words.slice(Math.max(0, options - 20)).join("\n") };
}
