import { split } from "shlex";
import { HerdError, messageOf } from "./errors";

/** Splits arguments as a shell would, but expands and runs nothing. `what` names the flag or key in the error. */
export function splitWords(words: string | readonly string[], what: string): string[] {
  if (typeof words !== "string") return [...words];
  try {
    return split(words);
  } catch (error) {
    throw new HerdError(
      "usage",
      `${what} cannot be split into words: ${messageOf(error)}.`,
      "Close each quote, as you would in a shell.",
      error,
    );
  }
}
