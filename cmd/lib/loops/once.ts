import { parseDuration } from "../base/duration";
import { HerdError } from "../base/errors";
import { oneLine } from "../base/text";
import { parseCron } from "./cron";
import { inZone, MINUTE_MS, nextTimes } from "./times";

/** cron makes up for a clock that jumps by less than this, and for nothing more. */
export const LATE_MS = 3 * 3_600_000;

/** The whole minute that `--once-at` means, and the cron expression for it. A time with no offset is the user's own. */
export function parseOnce(given: string | Date, zone: string, now = Date.now()): { at: number; schedule: string } {
  const refuse = (why: string): HerdError =>
    new HerdError(
      "usage",
      `--once-at ${JSON.stringify(oneLine(String(given), 40))} ${why}.`,
      'Give a time to come, such as 17:30, "2030-06-01 09:00" or 2030-06-01T09:00Z, or a delay such as 45m.',
    );
  const exact = given instanceof Date ? given.getTime() : timeOf(given.trim(), now);
  if (!(exact < Date.UTC(9999, 0))) throw refuse("is not a time");
  if (exact <= now) throw refuse("has passed");
  const at = Math.ceil(exact / MINUTE_MS) * MINUTE_MS;
  const { minute, hour, day, month } = inZone(at, zone);
  const schedule = `${minute} ${hour} ${day} ${month} *`;
  if (nextTimes(parseCron(schedule), at - MINUTE_MS, zone, 1)[0] === at) return { at, schedule };
  throw refuse("is in the hour that repeats when the clocks go back, which cron leaves out");
}

function timeOf(text: string, now: number): number {
  const here = Temporal.Now.timeZoneId();
  try {
    if (/^\d\d?:\d\d$/.test(text)) {
      const today = inZone(now, here).withPlainTime(text.padStart(5, "0"));
      return (today.epochMilliseconds > now ? today : today.add({ days: 1 })).epochMilliseconds;
    }
    // A bare number could be an hour as well as a delay.
    if (/^\+?[\d.]+\s*[smhd]/i.test(text)) return now + parseDuration(text.replace("+", ""), "--once-at");
    if (/:\d\d.*(z|[+-]\d\d(:?\d\d)?)$/i.test(text)) return Temporal.Instant.from(text).epochMilliseconds;
    return Temporal.PlainDateTime.from(text).toZonedDateTime(here).epochMilliseconds;
  } catch {
    return Number.NaN;
  }
}
