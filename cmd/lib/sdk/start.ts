import { HerdError } from "../base/errors";
import { currentTask } from "../store/tasks";
import type { Task } from "../store/types";
import type { Caller } from "../workers/caller";
import { checkText } from "../workers/create";
import { newName } from "../workers/names";
import { type SendOptions, type Sent, send } from "../workers/send";
import { type SpawnOptions, spawn } from "../workers/spawn";
import { hasEnded, isPaused } from "../workers/state";
import { viewOfTask, type WorkerView } from "../workers/view";
import { replay, type Step } from "./replay";
import { workersFor } from "./roster";
import { inScope } from "./scope";
import { session } from "./session";

type Mode = { mode?: Task["mode"] };

/** A spawn that a resumed run does not repeat. */
export function startWorker(options: SpawnOptions & Mode, caller: Caller): Promise<WorkerView> {
  return inScope(async () => {
    if (typeof options?.name !== "string") {
      throw new HerdError("usage", "A worker needs a name.", 'For example: herd.spawn({ name: "fix-{rand}", task })');
    }
    checkText(options.task, "task");
    const after = options.after && (await workersFor(options.after, caller)).map(({ id }) => id);
    // Raising a limit before a resume must not throw away what has finished.
    const { timeout, gc, allow, attempts, headless, ...asked } = options;
    const entry = session().journal.entry<Step>(["spawn", caller.scope, { ...asked, after }]);
    const reused = await replay(entry.earlier, options.task, caller);
    if (reused) return viewOfTask(reused);

    const step = { worker: newName(options.name, caller.scope), at: Date.now() };
    entry.record(step);
    const view = await spawn({ ...options, name: `/${step.worker}`, after, caller });
    entry.record({ ...step, taskId: view.taskId ?? 0 });
    return view;
  });
}

/** A send that a resumed run does not repeat. */
export function startTask(
  worker: Pick<WorkerView, "id" | "name">,
  text: string,
  options: SendOptions & Mode,
  caller: Caller,
): Promise<Sent> {
  return inScope(async () => {
    checkText(text, "message");
    const entry = session().journal.entry<Step>(["send", worker.id, text, options.now, options.check]);
    const reused = await replay(entry.earlier, text, caller);
    if (reused) return { ...viewOfTask(reused), delivery: DELIVERIES[reused.stage] };

    const current = currentTask(worker.id);
    const joined = current && !hasEnded(current) && (options.now || isPaused(current)) ? current : null;
    const step = {
      worker: worker.name,
      at: Date.now(),
      ...(joined && { joins: { taskId: joined.id, news: joined.news } }),
    };
    entry.record(step);
    const sent = await send(worker.id, text, { ...options, caller }).catch((error) => {
      // A message that is refused was not recorded, whatever becomes of the task later.
      entry.record({ worker: worker.name, at: Date.now() });
      throw error;
    });
    entry.record({ ...step, taskId: sent.taskId ?? 0 });
    return sent;
  });
}

const DELIVERIES = { unsent: "queued", sent: "unknown", taken: "confirmed", checking: "confirmed" } as const;
