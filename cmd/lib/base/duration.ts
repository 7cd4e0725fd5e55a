import { HerdError } from "./errors";

/** `"90s"`, `"25m"`, `"1h30m"`, `"30d"`, `"500ms"`. A bare number is seconds. */
export type Duration = string | number;

/** Past this, a timer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?)\s*(ms|[smhd])\s*/g;

/** Milliseconds. `what` names the flag or key in the error. */
export function parseDuration(duration: Duration, what: string): number {
  const text = String(duration).trim().toLowerCase();
  let total = 0;
  const rest = (/^\d+(\.\d+)?$/.test(text) ? `${text}s` : text).replace(PART, (_, amount: string, unit: string) => {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
    return "";
  });
  if (text === "" || rest !== "" || total > Number.MAX_SAFE_INTEGER) {
    throw new HerdError(
      "usage",
      `${what} must be a duration, but it is ${JSON.stringify(duration)}.`,
      "Write it like 90s, 25m, 2h or 30d. A bare number is seconds.",
    );
  }
  return Math.round(total);
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m${seconds % 60 ? `${seconds % 60}s` : ""}`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours}h${minutes % 60 ? `${minutes % 60}m` : ""}` : `${Math.floor(hours / 24)}d`;
}
