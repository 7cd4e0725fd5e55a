import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { likelyStatusOf, statusOf } from "../../cmd/lib/workers/status-line.ts";

const SEEDED = { seed: 1, numRuns: 500 };

test("case, emphasis, a fence, CRLF and blank lines make no difference to the status line", () => {
  const forms = fc.constantFrom(
    "STATUS: %",
    "**STATUS: %**",
    "**Status:** %",
    "`status:%`",
    "## Status: %.",
    "```\nSTATUS: %\n```",
  );
  const statuses = fc.constantFrom("done", "failed", "question");
  fc.assert(
    fc.property(
      fc.string({ unit: "binary" }),
      forms,
      statuses,
      fc.boolean(),
      fc.constantFrom("\n", "\r\n"),
      fc.nat(3000),
      (body, form, status, upper, eol, blanks) => {
        const line = form.replace("%", upper ? status.toUpperCase() : status);
        expect(statusOf(`${body}\n${line}${"\n".repeat(blanks)}`.replaceAll("\n", eol))).toBe(status);
      },
    ),
    SEEDED,
  );
});

test("a status line that is not the last line, or not the whole line, is none", () => {
  const words = fc.stringMatching(/^[a-z]{1,12}$/);
  fc.assert(
    fc.property(words, (word) => {
      const reports = [`STATUS: done\n${word}`, `${word} STATUS: done`, `STATUS: done ${word}`, `STATUS: done${word}`];
      expect(reports.map(statusOf)).toEqual([null, null, null, null]);
    }),
    SEEDED,
  );
  expect(["", "> STATUS: done", "STATUS: not done", `x${" ".repeat(5000)}STATUS: done`].map(statusOf)).toEqual([
    null,
    null,
    null,
    null,
  ]);
});

test.each([
  ["It broke.\nSTATUS: failed - the tests do not compile", "failed"],
  ["**Status:** ❌ Failed\n\nIt broke.", "failed"],
  ["STATUS: question\nMay I drop the table?", "question"],
  ["Status: blocked", "failed"],
  ["STATUS: failed\nThen I tried again.\nSTATUS: done, with 3 tests added", "done"],
  ["Status: 404\n> STATUS: failed\nThe status: failed line is explained here.", null],
])("once the turn has ended, %j says %p", (report, status) => {
  expect(likelyStatusOf(report)).toBe(status);
});
