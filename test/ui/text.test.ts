import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { PLAIN } from "../../cmd/lib/ui/colors.ts";
import { layOut } from "../../cmd/lib/ui/top/text.ts";

const SEEDED = { seed: 8, numRuns: 300 };
const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 200, size: "max" });
const widths = fc.integer({ min: 24, max: 90 });

test("a request is laid out with every character kept, spaces included", () => {
  const property = fc.property(
    textOf("a", "rm -rf", " ", "    ", "\n", "日", "🎉", "🇯🇵", "é", ";"),
    widths,
    (text, width) => {
      const lines = layOut([{ text, as: "exact" }], width, PLAIN);
      expect(lines.join("\n").replaceAll("\n┆ ", "").replace(/^│ /gm, "")).toBe(text);
    },
  );
  fc.assert(property, SEEDED);
});

test("no text gives a line that is too wide, or that a terminal would act on", () => {
  const codes = ["\x1b", "\x1b[2J", "\x1b]8;;x\x07", "\x9b", "\r", "\b", "\t", "\n", "\u202e"];
  const texts = textOf(...codes, "word", " ", "語", "👨‍👩‍👧", "❤️", "e\u0301", "🇯🇵");
  const property = fc.property(
    texts,
    widths,
    fc.constantFrom(undefined, "exact", "screen", "diff"),
    (text, width, as) => {
      for (const line of layOut([{ text, as }], width, PLAIN)) {
        expect(line).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(Bun.stringWidth(line)).toBeLessThanOrEqual(width);
      }
    },
  );
  fc.assert(property, SEEDED);
});
