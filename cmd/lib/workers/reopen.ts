import { HerdError } from "../base/errors";
import { kindOf } from "../kinds";
import { addEvent } from "../store/events";
import { lastDeliveredTask } from "../store/tasks";
import type { HostRef, Worker } from "../store/types";
import { updateWorker, workerNamed } from "../store/workers";
import type { Caller } from "./caller";
import { saveEnvironment } from "./environment";
import { hostFor } from "./spawn";

/** A headless worker stays headless. A tab opens where the caller is now, as its own herdr may be long gone. */
export function hostToReopen(worker: Worker, caller: Caller): Promise<HostRef> {
  return hostFor(kindOf(worker.kind), caller, worker.host.type === "headless");
}

/** Makes a closed worker open again, with its conversation and flags, and the caller's environment. In a transaction. */
export function reopen(worker: Worker, host: HostRef, caller: Caller): Worker {
  if (!kindOf(worker.kind).can.resume && lastDeliveredTask(worker.id)) {
    throw new HerdError(
      "conflict",
      `${worker.name} is closed, and herd cannot reopen a conversation of the kind ${worker.kind}.`,
      "Spawn a new worker. With --gc never, one stays open for follow-ups.",
    );
  }
  const namesake = workerNamed(worker.name);
  if (namesake?.phase !== "closed") {
    throw new HerdError(
      "conflict",
      `A newer worker named ${worker.name} is open, in ${namesake?.project}.`,
      `Wait until that one has closed, or stop it: herd kill ${namesake?.id}`,
    );
  }
  saveEnvironment(worker.id, caller.env);
  addEvent(worker, "reopened");
  return updateWorker(worker.id, { phase: "queued", closedAt: null, missedLaunches: 0, host }) ?? worker;
}
