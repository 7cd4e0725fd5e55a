import type { TurnEnd } from "../types";

/** `code` is Claude's name for the failure. A rate limit passes; a plan's usage limit has the same name, and does not. */
export function apiError(code: string | undefined, text: string): NonNullable<TurnEnd["error"]> {
  const throttled = code === "rate_limit" && /API Error/.test(text) && !/usage limit|quota|credit|resets/i.test(text);
  return { text, transient: code === "server_error" || code === "overloaded" || throttled };
}
