import { appendFileSync } from "node:fs";
import { privatePath } from "../base/paths";

let last = "";

/** The terminal is the agent's, so a keeper's own troubles go to a file. One that repeats is written once. */
export function logFault(workerId: string, error: unknown): void {
  const text = (error instanceof Error && error.stack) || String(error);
  if (text === last) return;
  last = text;
  try {
    appendFileSync(privatePath(workerId, "keeper.log"), `${new Date().toISOString()} ${text}\n`, { mode: 0o600 });
  } catch {
    // The trouble may be that nothing can be written.
  }
}
