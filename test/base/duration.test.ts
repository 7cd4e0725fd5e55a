import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { formatDuration, parseDuration } from "../../cmd/lib/base/duration.ts";

test("durations take units, and a bare number is seconds", () => {
  const given = ["90s", "25m", "2H", " 1h 30m ", "1.5", 45, "250ms", "30d"];
  expect(given.map((each) => parseDuration(each, "x"))).toEqual([
    90e3, 1500e3, 7200e3, 5400e3, 1500, 45e3, 250, 2592e6,
  ]);
});

test.each(["", "soon", "-5", "5 minutes", "1e3", "m", "1,5h", "9".repeat(30), Number.NaN])(
  "%j is refused, by name",
  (given) => {
    expect(() => parseDuration(given, "--timeout")).toThrow("--timeout must be a duration");
  },
);

test("any text is a whole number of milliseconds or a usage error, and what is printed can be read", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."0159.smhd -e") }), fc.nat(3599), (text, seconds) => {
      expect(parseDuration(formatDuration(seconds * 1000), "x")).toBe(seconds * 1000);
      let ms: number;
      try {
        ms = parseDuration(text, "x");
      } catch (error) {
        return void expect(error.code).toBe("usage");
      }
      expect(Number.isSafeInteger(ms) && ms >= 0).toBe(true);
    }),
    { seed: 3, numRuns: 2000 },
  );
});
