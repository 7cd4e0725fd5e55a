import { hasEnded } from "../workers/state";
import type { WorkerView } from "../workers/view";
import { isTerminal } from "./colors";

/** On a terminal, asks before several busy workers are stopped. */
export async function confirmKill(workers: WorkerView[]): Promise<boolean> {
  const busy = workers.filter((worker) => !hasEnded(worker));
  if (busy.length < 2 || !isTerminal(0) || !isTerminal(1)) return true;
  const { consola } = await import("consola");
  const names =
    busy
      .slice(0, 10)
      .map(({ name }) => name)
      .join(", ") + (busy.length > 10 ? ", …" : "");
  return (
    (await consola.prompt(`Stop ${busy.length} busy workers (${names})?`, {
      type: "confirm",
      initial: false,
      cancel: "null",
    })) === true
  );
}
