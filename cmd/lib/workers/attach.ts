import { HerdError } from "../base/errors";
import { paneRefOf } from "../hosts/herdr/pane";
import { focusTab } from "../hosts/herdr/tabs";
import { type CallerOption, currentCaller } from "./caller";
import { findWorker } from "./find";
import { settle } from "./settle";
import { viewOf, type WorkerView } from "./view";

/** Moves herdr's focus to the worker's tab. `inside` says whether the caller is in that herdr, and so sees it. */
export async function attach(
  name: string,
  { caller = currentCaller() }: CallerOption = {},
): Promise<WorkerView & { inside: boolean }> {
  await settle();
  const worker = findWorker(name, caller);
  if (worker.phase === "closed") {
    throw new HerdError("conflict", `${worker.name} is closed.`, `Reopen it first: herd resume ${name}`);
  }
  if (worker.phase !== "running" || !worker.pane) {
    const why = worker.host.type === "herdr" ? "has not started yet" : "is not in a herdr tab";
    throw new HerdError("conflict", `${worker.name} ${why}.`, `Watch it with: herd logs ${name} --follow`);
  }
  await focusTab(worker.pane);
  return { ...viewOf(worker), inside: paneRefOf(caller.env)?.socket === worker.pane.socket };
}
