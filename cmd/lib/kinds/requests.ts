import { HerdError } from "../base/errors";
import type { Request } from "../store/types";

export function newRequest(fields: Pick<Request, "type" | "summary"> & Partial<Request>): Request {
  return { id: crypto.randomUUID().slice(0, 8), tool: null, detail: null, options: [], ...fields };
}

export function alreadyAnswered(name: string): HerdError {
  return new HerdError(
    "conflict",
    `That request of ${name} is no longer open, so nothing was answered.`,
    `See what it needs now: herd-wait /${name}`,
  );
}
