import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { shellQuote } from "../../cmd/lib/base/text.ts";
import { splitWords } from "../../cmd/lib/base/words.ts";

test("arguments are split as a shell would, and nothing is expanded", () => {
  expect(splitWords(`-m "a b" c\\ d '$HOME' $(x) * #1 ''`, "-a")).toEqual([
    "-m",
    "a b",
    "c d",
    "$HOME",
    "$(x)",
    "*",
    "#1",
    "",
  ]);
  expect(() => splitWords(`-m "open`, "-a")).toThrow("-a cannot be split");
});

test("any words survive being quoted and split", () => {
  const word = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(..."'\"\\$ \n`a#") }));
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(words.map(shellQuote).join(" "), "-a")).toEqual(words);
    }),
    { seed: 4, numRuns: 1000 },
  );
});
