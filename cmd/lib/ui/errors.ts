import { asHerdError, codeOf } from "../base/errors";
import { Interrupted } from "../base/interruption";
import { safeText } from "../base/text";
import { colors } from "./colors";
import { outputLine, toJson } from "./print";

const CLOSED_PIPE = 141;

/** Prints an error and returns its exit code. */
export function printError(thrown: unknown, json: boolean): number {
  if (codeOf(thrown) === "EPIPE") return CLOSED_PIPE;
  if (thrown instanceof Interrupted) return thrown.exitCode;
  const { code, message, hint, exitCode } = asHerdError(thrown);
  try {
    if (json) outputLine(toJson({ error: { code, message, hint } }));
    else outputLine(`${colors(2).red(safeText(message))}\n${safeText(hint)}`, 2);
    if (process.env.HERD_DEBUG) console.error(thrown);
  } catch {
    // With nowhere to print, the exit code is all that can be said.
  }
  return exitCode;
}
