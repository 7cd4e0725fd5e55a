import { HerdError } from "../base/errors";
import type { Request } from "../store/types";
import { squeeze } from "./screen";

export type RequestFields = Pick<Request, "type" | "summary"> & Partial<Request>;

export function newRequest(fields: RequestFields): Request {
  return { id: crypto.randomUUID().slice(0, 8), tool: null, detail: null, options: [], ...fields };
}

export function alreadyAnswered(name: string): HerdError {
  return new HerdError(
    "conflict",
    `That request of ${name} is no longer open, so nothing was answered.`,
    `See what it needs now: herd-wait /${name}`,
  );
}

/**
 * The call that a dialog asks about, given what it shows of the command. Null unless there is exactly one, as an
 * approval must not rest on a guess.
 */
export function callShown(calls: RequestFields[], shown: string, part: "all" | "start" | "end"): RequestFields | null {
  const text = squeeze(shown);
  const fits = (whole: string): boolean =>
    part === "all" ? whole === text : part === "start" ? whole.startsWith(text) : whole.endsWith(text);
  const [first, ...rest] = calls.filter(({ summary }) => text !== "" && fits(squeeze(summary)));
  return first && rest.every(({ summary }) => summary === first.summary) ? first : null;
}
