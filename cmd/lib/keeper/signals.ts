import { sendSignal } from "../base/process";
import type { Ending, Worker } from "../store/types";

export const HUNG_UP: Ending = { reason: "lost", detail: "Its tab was closed, or herdr stopped." };

/** `ownsKeys` says that the agent reads the terminal, and so decides for itself what Ctrl-C means. */
export function handleSignals(worker: Worker, ownsKeys: boolean, end: (ending: Ending) => void): void {
  process.on("SIGHUP", () => end(HUNG_UP));
  process.on("SIGTERM", () => end({ reason: "lost", detail: "Its keeper was told to stop." }));
  for (const signal of ["SIGINT", "SIGQUIT"]) {
    process.on(signal, () => ownsKeys || end({ reason: "killed", detail: "It was stopped from the keyboard." }));
  }
  // After Ctrl-Z an agent waits for SIGCONT, and a tab has no shell whose `fg` would send one.
  if (worker.host.type === "herdr") process.on("SIGTSTP", () => setTimeout(() => sendSignal(0, "SIGCONT"), 100));
}
