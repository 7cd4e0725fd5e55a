import { getText, tasksOf } from "../store/tasks";
import { answer, pressKeys } from "../workers/answer";
import { attach } from "../workers/attach";
import { kill } from "../workers/kill";
import { readLastResponse, readLog, readScreen } from "../workers/logs";
import { hasEnded } from "../workers/state";
import type { WorkerView } from "../workers/view";
import { diff } from "../workers/worktrees/diff";
import type { MergeResult } from "../workers/worktrees/merge";
import type { Handle, Targets } from "./api";
import { withCodes } from "./codes";
import { mergeWorkers } from "./merge";
import { enrol, taskFor, workersFor } from "./roster";
import { caller, session } from "./session";
import { startTask } from "./start";
import { waitFor } from "./wait";

export function handleOn({ name, id, cwd, dataDir }: Pick<WorkerView, "name" | "id" | "cwd" | "dataDir">): Handle {
  const handle: Handle = withCodes({
    ...{ name, id, cwd, dataDir },
    async wait(options = {}) {
      // With `onAttention: "return"`, this may be a task that it is queued behind.
      const results = await waitFor(handle, options, caller());
      return results[0] as WorkerView;
    },
    async send(text, options = {}) {
      const from = caller();
      return enrol(from.scope, () => startTask(handle, text, options, from));
    },
    answer: async (reply, options) => answer(id, reply, { ...options, caller: caller() }),
    pressKeys: async (keys, options) => pressKeys(id, keys, { ...options, caller: caller() }),
    logs: async () => (await Array.fromAsync(readLog(id, { caller: caller() }))).flat(),
    async *follow({ signal } = {}) {
      for await (const entries of readLog(id, { follow: true, signal, caller: caller() })) yield* entries;
    },
    // On a resume, the worker may be further on than the workflow is.
    lastResponse: async () => getText(taskFor(id)?.id ?? 0, "response") ?? readLastResponse(id, { caller: caller() }),
    screen: async () => readScreen(id, { caller: caller() }),
    attach: async () => void (await attach(id, { caller: caller() })),
    kill: async () => void (await killWorkers(handle)),
    diff: async (options) => diff(id, { ...options, caller: caller() }),
    merge: async (options = {}) => (await mergeWorkers(handle, options, caller()))[0] as MergeResult,
  } satisfies Handle);
  return handle;
}

export async function killWorkers(targets: Targets): Promise<WorkerView[]> {
  const from = caller();
  const ids = (await workersFor(targets, from)).map(({ id }) => id);
  const unfinished = ids.flatMap(tasksOf).filter((task) => !hasEnded(task));
  const stopped = await kill(ids, { caller: from });
  session().journal.noteKilled(unfinished.map(({ id }) => id));
  return stopped;
}
