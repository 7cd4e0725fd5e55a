import type { TurnEnd } from "../types";

const LASTING = /usage limit|daily|per ?day|exhausted your|quota will reset|billing|spending cap/i;
const PASSING = /"code": ?(429|5\d\d)|high demand|overloaded|rate limit|fetch failed|ECONN|ETIMEDOUT/i;

/** A rate limit passes and a used-up quota does not, though both have the status 429. */
export function apiError(text: string, status = 0): NonNullable<TurnEnd["error"]> {
  return { text, transient: !LASTING.test(text) && (status === 429 || status >= 500 || PASSING.test(text)) };
}
