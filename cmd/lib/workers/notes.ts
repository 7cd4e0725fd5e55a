import { records } from "../store/records";
import { getWorker } from "../store/workers";
import { type Caller, isWorker } from "./caller";
import type { WorkerView } from "./view";
import { folderNotes } from "./worktrees/notes";

/** What whoever spawned a worker would not otherwise know. */
export function spawnNotes(worker: WorkerView, caller: Caller, askedHeadless: boolean): string[] {
  const notes: string[] = [];
  if (worker.host === "headless" && !askedHeadless && !isWorker(caller) && firstTime("headless")) {
    notes.push("No herdr server is running, so workers run headless. See them with herd ls and herd logs.");
  }
  const [program = ""] = getWorker(worker.id)?.flags.command ?? [];
  // Only a note: a worktree's set-up, or an earlier task, may yet install it.
  if (!program.includes("/") && !Bun.which(program, { PATH: caller.env.PATH ?? "" }))
    notes.push(`${program} is not on your PATH, so this task is likely to fail. See: herd doctor`);
  notes.push(...folderNotes(worker, caller));
  if (worker.state === "queued" || worker.state === "failed") notes.push(`It is ${worker.state}. ${worker.detail}`);
  return notes;
}

function firstTime(subject: string): boolean {
  const said = records<true>("said");
  if (said.get(subject)) return false;
  said.set(subject, true);
  return true;
}
