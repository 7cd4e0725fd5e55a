import { writeSync } from "node:fs";
import { codeOf } from "../base/errors";
import { safeText } from "../base/text";
import { colors, isTerminal } from "./colors";

/** Returns once the system has all of the text. Throws EPIPE if the reader has gone. */
export function output(text: string, fd = 1): void {
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

export function outputLine(text: string, fd = 1): void {
  if (text !== "") output(text.endsWith("\n") ? text : `${text}\n`, fd);
}

/** JSON leaves these as they are, and a terminal would act on them. */
const UNESCAPED = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    UNESCAPED,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function print<T>(value: T, { json, as }: { json: boolean; as: (value: T) => string }): void {
  outputLine(json ? toJson(value, isTerminal(1) ? 2 : undefined) : as(value));
}

/** A remark beside a command's output. */
export function note(text: string): void {
  outputLine(colors(2).dim(safeText(text)), 2);
}
