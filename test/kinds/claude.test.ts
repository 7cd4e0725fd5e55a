import { expect, test } from "bun:test";
import { look } from "../../cmd/lib/kinds/claude/screen.ts";

const RULE = "─".repeat(54);
const FOOTER = "  ⏵⏵ accept edits on (shift+tab to cycle)";
const QUESTION = [RULE, " Bash command", " git push", " Do you want to proceed?"];

test.each([
  ["an empty box", "ready", ["✻ Worked for 0s · done 6:13 PM", RULE, "❯ \x1b[7m \x1b[0m", RULE, FOOTER]],
  ["a placeholder", "ready", [RULE, "❯ \x1b[0m\x1b[7mO\x1b[0m\x1b[2mnce fixed, send a message\x1b[0m", RULE, FOOTER]],
  ["a reply that quotes a dialog", "ready", ["  ❯ 1. Yes", "  esc to cancel", RULE, "❯ ", RULE, FOOTER]],
  ["one typed letter", "draft", [RULE, "❯ \x1b[7mh\x1b[0m", RULE, FOOTER]],
  ["a draft that has scrolled", "draft", [`─── ↑ 10 more ${RULE}`, "  the end of it", RULE, FOOTER]],
  ["a turn", "busy", [RULE, "❯ ", RULE, "  ⏵⏵ accept edits on · esc to interrupt"]],
  ["a turn behind a draft", "busy", ["✢ Pondering… (4s · ↓ 20 tokens)", "   ◐ medium", RULE, "❯ hello", RULE, FOOTER]],
  ["a request", "dialog", [...QUESTION, " ❯ 1. Yes", "   2. No", " tab to amend · esc to cancel"]],
  [
    "a request above a draft",
    "dialog",
    [...QUESTION, "  Send or clear your message to answer", RULE, "❯ hi", RULE, FOOTER],
  ],
  ["anything else", "unknown", ["Claude Code has been suspended."]],
])("%s is %s", (_, is, lines) => {
  expect(look(lines.join("\r\n")).is).toBe(is);
});
