import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseCron } from "../../cmd/lib/loops/cron.ts";
import { pauseBeforeWrite } from "../../cmd/lib/loops/crontab.ts";
import { parseOnce } from "../../cmd/lib/loops/once.ts";
import { nextTimes } from "../../cmd/lib/loops/times.ts";

const next = (expression: string, after: string, zone = "UTC") =>
  nextTimes(parseCron(expression), Date.parse(after), zone, 3).map((time) => new Date(time).toISOString().slice(0, 16));

test.each([
  ["0 2 * * *", "0 2 * * *"],
  [" @Daily\r\n", "0 0 * * *"],
  ["*/15\t09-17 * JAN-mar,dec  Mon-Fri", "*/15 9-17 * 1-3,12 1-5"],
  ["0 0 * * fri-sun", "0 0 * * 5-7"],
  ["0 0 * * sun-tue", "0 0 * * 0-2"],
])("%j is written for cron as %j", (given, text) => {
  expect(parseCron(given).text).toBe(text);
});

test.each([
  ["0 2 * *", "has 4"],
  ["0 0 2 * * *", "has 6"],
  ["@reboot", "5 fields"],
  ["60 * * * *", "0 to 59"],
  ["0 0 0 * *", "1 to 31"],
  ["0 0 * foo *", "jan to dec"],
  ["0 0 * * monday", "sun to sat"],
  ["0 22-2 * * *", "backwards"],
  ["5/10 * * * *", "5-59/10"],
  ["*/90 * * * *", "1 to 59"],
  ["*/0 * * * *", "1 to 59"],
  ["0 0 L * ?", "not l"],
  ["1,,2 * * * *", "cannot read"],
  ["* * * * *\nid", "cannot read"],
  ["* * * * *%", "cannot read"],
])("%j is refused", (given, why) => {
  expect(() => parseCron(given)).toThrow(why);
});

test("either day field is enough, unless one starts with a star", () => {
  expect(next("0 0 13 * fri", "2027-01-02")).toEqual(["2027-01-08T00:00", "2027-01-13T00:00", "2027-01-15T00:00"]);
  expect(next("0 0 */2 * mon", "2027-01-02")).toEqual(["2027-01-11T00:00", "2027-01-25T00:00", "2027-02-01T00:00"]);
  expect(next("0 0 29 2 *", "2027-01-02")).toEqual(["2028-02-29T00:00", "2032-02-29T00:00", "2036-02-29T00:00"]);
  expect(next("0 0 30 2 *", "2027-01-02")).toEqual([]);
});

test("when the clocks change, a fixed time runs once, and a wildcard follows the clock", () => {
  const inBerlin = (expression: string, after: string) =>
    next(expression, after, "Europe/Berlin").map((t) => t.slice(8));
  expect(inBerlin("30 2 * * *", "2027-03-27T00:00Z")).toEqual(["27T01:30", "28T01:00", "29T00:30"]);
  expect(inBerlin("30 * * * *", "2027-03-28T00:00Z")).toEqual(["28T00:30", "28T01:30", "28T02:30"]);
  expect(inBerlin("*/30 2 * * *", "2027-03-28T00:00Z")).toEqual(["29T00:00", "29T00:30", "30T00:00"]);
  expect(inBerlin("0 2 * * *", "2027-10-30T12:00Z")).toEqual(["31T00:00", "01T01:00", "02T01:00"]);
  expect(inBerlin("0 * * * *", "2027-10-30T23:30Z")).toEqual(["31T00:00", "31T01:00", "31T02:00"]);
});

test("where Bun.cron.parse reads an expression as cron does, the two agree", () => {
  const field = (min: number, max: number) => {
    const n = fc.integer({ min, max });
    const range = fc
      .tuple(n, n, fc.integer({ min: 1, max }))
      .map(([a, b, by]) => `${Math.min(a, b)}-${Math.max(a, b)}/${by}`);
    return fc.oneof(
      fc.constant("*"),
      fc.array(fc.oneof(n.map(String), range), { minLength: 1, maxLength: 3 }).map(String),
    );
  };
  const expression = fc
    .tuple(field(0, 59), field(0, 23), field(1, 28), field(1, 12), field(0, 6))
    .map((f) => f.join(" "));
  const agree = (text: string, after: number) => {
    const expected = Bun.cron.parse(text, after, { tz: "Asia/Kolkata" })?.getTime();
    expect(nextTimes(parseCron(text), after, "Asia/Kolkata", 1)[0]).toBe(expected);
  };
  fc.assert(fc.property(expression, fc.integer({ min: 1.7e12, max: 2e12 }), agree), { seed: 7, numRuns: 200 });
});

test("--once-at takes a delay, a time of day or a date, and gives the system zone's line for it", () => {
  const now = Date.parse("2027-01-02T18:00:30Z");
  const once = (given: string, zone = "UTC") => parseOnce(given, zone, now).schedule;
  expect([once("45m"), once("+1h30m"), once("19:05"), once("9:00")]).toEqual([
    "46 18 2 1 *",
    "31 19 2 1 *",
    "5 19 2 1 *",
    "0 9 3 1 *",
  ]);
  expect([once("2027-06-01 09:00"), once("2027-06-01T09:00+02:00", "Asia/Tokyo")]).toEqual(["0 9 1 6 *", "0 16 1 6 *"]);
  for (const bad of ["17", "tomorrow", "25:00", "2027-02-30 09:00", "01/02/2028", "5pm"])
    expect(() => once(bad)).toThrow("is not a time");
  expect(() => once("2026-01-01 09:00")).toThrow("has passed");
  expect(() => once("2027-10-31T01:30Z", "Europe/Berlin")).toThrow("repeats");
});

test("a second write waits for the next second, but only while cron may be looking", () => {
  const at = (time: string) => Date.parse(`2030-01-01T09:00:${time}Z`);
  expect(pauseBeforeWrite(at("01.100"), at("01.700"))).toBe(320);
  expect(pauseBeforeWrite(at("00.900"), at("01.700"))).toBe(0);
  expect(pauseBeforeWrite(at("30.100"), at("30.700"))).toBe(0);
});
