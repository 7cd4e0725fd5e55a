import { fstatSync } from "node:fs";
import type { Colors } from "picocolors/types";

export function isTerminal(fd: number): boolean {
  // Asking node:tty costs more than the rest of a quick command, and a pipe or a file need not be asked about.
  return fstatSync(fd).isCharacterDevice() && require("node:tty").isatty(fd);
}

export const PLAIN = new Proxy({}, { get: (_, key) => (key === "isColorSupported" ? false : String) }) as Colors;

/** picocolors for a terminal that wants colour, and else the same functions doing nothing. */
export function colors(fd = 1): Colors {
  const wanted = !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(fd);
  return wanted ? require("picocolors").createColors(true) : PLAIN;
}
