import type { Colors } from "picocolors/types";
import { oneLine, plural, safeText } from "../base/text";
import type { LogEntry } from "../workers/logs";

const RESULT_LINES = 6;

/** A piece of a conversation, for reading. It ends in a newline unless it is raw output. */
export function entryText(entry: LogEntry, paint: Colors): string {
  switch (entry.type) {
    case "output":
      return safeText(entry.text);
    case "prompt":
      return `\n${safeText(entry.text).trimEnd().replace(/^/gm, paint.cyan("> "))}\n\n`;
    case "response":
      return `${safeText(entry.text).trimEnd()}\n`;
    case "tool":
      return `${paint.yellow(`● ${oneLine(entry.tool, 60)}`)} ${oneLine(entry.text, 300)}\n`;
    case "result": {
      const lines = entry.text.trimEnd().split("\n");
      const more = lines.length > RESULT_LINES ? [`… ${plural(lines.length - RESULT_LINES, "more line")}`] : [];
      return [...lines.slice(0, RESULT_LINES), ...more]
        .map((line) => `${paint.dim(`    ${oneLine(line, 200)}`)}\n`)
        .join("");
    }
  }
}
