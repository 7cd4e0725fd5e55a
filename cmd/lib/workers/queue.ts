import { type Config, loadConfig } from "../base/config";
import { asHerdError } from "../base/errors";
import { herdArgv } from "../base/self";
import { startKeeper } from "../hosts";
import { write } from "../store/db";
import { readyKinds, readyTasks, slotKinds } from "../store/tasks";
import type { Worker } from "../store/types";
import { getWorker, notePane, updateWorker } from "../store/workers";
import { advance } from "./advance";
import { closeWorker } from "./close";
import { keeperEnvironment } from "./environment";

/** Starts every queued task that can start. Any process may call it, at any time. */
export async function startQueued(): Promise<void> {
  while (readyKinds().length > 0) {
    const config = loadConfig();
    const launched = await Promise.all(write(() => admit(config)).map((worker) => launch(worker)));
    // A launch that failed has freed its slot.
    if (launched.every(Boolean)) return;
  }
}

/** Call it in a transaction, and `launch` the result after the commit. */
export function markLaunching(worker: Worker): Worker {
  const change = { phase: "launching", launch: worker.launch + 1, launchedAt: Date.now(), closedAt: null } as const;
  return updateWorker(worker.id, change) ?? worker;
}

/** Asks the host for a keeper. If that fails, so do the worker's tasks. */
export async function launch(worker: Worker, focus = false): Promise<boolean> {
  try {
    const pane = await startKeeper(worker.host, {
      argv: herdArgv("keep", worker.id, String(worker.launch)),
      cwd: worker.cwd,
      env: keeperEnvironment(),
      label: worker.name,
      focus,
      formerPanes: worker.panes ?? [],
      session: worker.session,
    });
    // Its keeper notes it too, but herdr may stop before that one starts.
    if (pane) notePane(worker.id, pane);
    return true;
  } catch (error) {
    write(() => {
      // With no reply, the tab may have opened all the same. Its keeper has then claimed the record, or now cannot.
      const now = getWorker(worker.id);
      if (now?.phase !== "launching" || now.launch !== worker.launch) return;
      closeWorker(worker.id, { reason: "lost", detail: `It could not be started. ${asHerdError(error).message}` });
    });
    return false;
  }
}

/** Gives free slots to ready tasks, first in, first out. Returns the workers that now need a keeper. */
function admit(config: Config): Worker[] {
  const taken = slotKinds();
  const free = config.cap - taken.length;
  if (free <= 0) return [];
  const room = (kind: string): number =>
    (config.kinds[kind]?.cap ?? Infinity) - taken.filter((each) => each === kind).length;
  return readyKinds()
    .flatMap((kind) => readyTasks(kind, Math.max(0, Math.min(free, room(kind)))))
    .sort((a, b) => a.id - b.id)
    .slice(0, free)
    .flatMap((task) => {
      advance(task.id, { type: "admitted" });
      const worker = getWorker(task.workerId);
      return worker?.phase === "queued" ? markLaunching(worker) : [];
    });
}
