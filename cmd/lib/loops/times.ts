import { readlinkSync } from "node:fs";
import { readText } from "../base/files";
import type { Cron } from "./cron";

// A "wall" time is what a clock in the zone shows, counted as if that were UTC.

export const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** The longest gap between two 29ths of February on the same weekday. */
const YEARS_SEARCHED = 40;

/** cron goes by the system's zone, whatever $TZ says in a shell. */
export function cronZone(): string {
  const linked = /zoneinfo[^/]*\/(?:posix\/)?(.+)/.exec(linkTarget("/etc/localtime"))?.[1];
  return linked ?? (readText("/etc/timezone")?.trim() || (process.env.TZ ? "UTC" : Temporal.Now.timeZoneId()));
}

export function inZone(time: number, zone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone);
}

/** The first `count` times after `after` at which cron runs it; none if no date ever matches. */
export function nextTimes(cron: Cron, after: number, zone: string, count: number): number[] {
  const next = count > 0 ? nextTime(cron, after, zone) : null;
  return next === null ? [] : [next, ...nextTimes(cron, next, zone, count - 1)];
}

function nextTime(cron: Cron, after: number, zone: string): number | null {
  let from = (Math.floor(after / MINUTE_MS) + 1) * MINUTE_MS;
  for (;;) {
    const before = inZone(from - 1, zone);
    const change = before.getTimeZoneTransition("next");
    const wall = nextWall(cron, from + offsetOf(before));
    if (wall === null) return null;
    const time = wall - offsetOf(before);
    if (!change || time < change.epochMilliseconds) {
      if (!cron.fixedTime || !isRepeated(time, zone)) return time;
      from = time + MINUTE_MS;
      continue;
    }
    // What the clocks skip over runs as they change.
    const changed = change.epochMilliseconds;
    const wallAfter = changed + offsetOf(change);
    if (cron.fixedTime && wall < wallAfter) return changed;
    if (nextWall(cron, wallAfter) === wallAfter && !(cron.fixedTime && isRepeated(changed, zone))) return changed;
    from = changed + MINUTE_MS;
  }
}

function nextWall(cron: Cron, from: number): number | null {
  for (let day = from - (from % DAY_MS); day < from + YEARS_SEARCHED * 366 * DAY_MS; day += DAY_MS) {
    if (!matchesDay(cron, new Date(day))) continue;
    for (const hour of cron.hours) {
      for (const minute of cron.minutes) {
        const wall = day + (hour * 60 + minute) * MINUTE_MS;
        if (wall >= from) return wall;
      }
    }
  }
  return null;
}

function matchesDay(cron: Cron, date: Date): boolean {
  const day = cron.days.includes(date.getUTCDate());
  const weekday = cron.weekdays.includes(date.getUTCDay());
  return cron.months.includes(date.getUTCMonth() + 1) && (cron.eitherDay ? day || weekday : day && weekday);
}

/** Whether the clocks have shown this time already, before they went back. */
function isRepeated(time: number, zone: string): boolean {
  return inZone(time, zone).toPlainDateTime().toZonedDateTime(zone).epochMilliseconds !== time;
}

function offsetOf(time: Temporal.ZonedDateTime): number {
  return time.offsetNanoseconds / 1e6;
}

function linkTarget(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return "";
  }
}
