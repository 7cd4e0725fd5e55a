import { listLoops, listRuns, readRunLog } from "../loops/list";
import { createLoop, pauseLoop, removeLoop, resumeLoop } from "../loops/manage";
import { runLoop, stopLoop } from "../loops/run";
import { lastEventSeq } from "../store/events";
import type { HerdEvent } from "../store/types";
import { type EventOptions, eventBatches } from "../workers/events";
import { findWorker } from "../workers/find";
import { list } from "../workers/list";
import { hasWildcard } from "../workers/names";
import { remove } from "../workers/remove";
import { resume } from "../workers/resume";
import type { Herd, Loops, QuestionOptions, Targets } from "./api";
import { ask } from "./ask";
import { withCodes } from "./codes";
import { handleOn, killWorkers } from "./handle";
import { once } from "./journal";
import { mergeWorkers } from "./merge";
import { known } from "./options";
import { enrol, forgetTask, workersFor } from "./roster";
import { scope } from "./scope";
import { caller, context, session } from "./session";
import { startWorker } from "./start";
import { waitFor } from "./wait";

const loop: Loops = withCodes({
  create: async (options) =>
    once(session().journal.entry(["loop", known("loop.create", options)]), () =>
      createLoop({ ...options, caller: caller() }),
    ),
  ls: listLoops,
  runs: async (name, options) => listRuns(name, options),
  run: async (name, options) => runLoop(name, { signal: options?.signal, caller: caller() }),
  logs: async (name, options) => (await Array.fromAsync(readRunLog(name, options))).join(""),
  stop: async (name, options) => stopLoop(name, { ...options, caller: caller() }),
  pause: async (name) => pauseLoop(name, { caller: caller() }),
  resume: async (name) => resumeLoop(name, { caller: caller() }),
  rm: async (name) => removeLoop(name, { caller: caller() }),
} satisfies Loops);

export const sdk: Herd = withCodes<Herd>(
  {
    async spawn(options) {
      const from = caller();
      return handleOn(await enrol(from.scope, () => startWorker(known("spawn", options), from)));
    },
    wait: async (targets, options = {}) => waitFor(targets, options, caller()),
    ask: async (task: string, options: QuestionOptions = {}) => ask<never>(task, known("ask", options), caller()),
    scope,
    async get(name) {
      const [worker] = typeof name === "string" && hasWildcard(name) ? [] : await workersFor(name, caller());
      return handleOn(worker ?? findWorker(name, caller()));
    },
    ls: async (pattern, options) => list(pattern, { ...options, caller: caller() }),
    kill: killWorkers,
    merge: async (targets, options = {}) => mergeWorkers(targets, options, caller()),
    async resume(patterns) {
      const resumed = await resume([patterns].flat(), { caller: caller() });
      for (const { id } of resumed) forgetTask(id);
      return resumed;
    },
    rm: async (targets, options) => remove(await idsOf(targets), { ...options, caller: caller() }),
    // Where the stream starts is fixed by the call, and not by the first read.
    events: ({ follow = true, since = follow ? lastEventSeq() : 0, ...options }: EventOptions = {}) =>
      flatten(eventBatches({ ...options, follow, since, caller: caller() })),
    context,
    loop,
  },
  "scope",
);

async function idsOf(targets: Targets): Promise<string[]> {
  return (await workersFor(targets, caller())).map(({ id }) => id);
}

async function* flatten(batches: AsyncIterable<HerdEvent[]>): AsyncGenerator<HerdEvent> {
  for await (const batch of batches) yield* batch;
}
