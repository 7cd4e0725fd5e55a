import type { TurnEnd } from "../types";

const PASSING = /^(ratelimitexceeded|serveroverloaded|internalservererror|flexunavailable)$/;
const BY_STATUS = /^(httpconnectionfailed|responsestream\w+|responsetoomanyfailedattempts)$/;

/** `info` is Codex's name for the failure: in snake case in a transcript, and in camel case from its server. */
export function apiError(text: string, info: unknown): NonNullable<TurnEnd["error"]> {
  const [key = "", fields = {}] = typeof info === "string" ? [info] : (Object.entries(info ?? {})[0] ?? []);
  const name = key.replaceAll("_", "").toLowerCase();
  const status: unknown = fields?.http_status_code ?? fields?.httpStatusCode;
  const refused = typeof status === "number" && status < 500 && status !== 408 && status !== 429;
  const passing = /^(stream disconnected|unexpected status 5\d\d)/.test(text) || PASSING.test(name);
  return { text, transient: passing || (BY_STATUS.test(name) && !refused) };
}
