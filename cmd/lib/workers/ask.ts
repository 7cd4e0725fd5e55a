import { HerdError } from "../base/errors";
import { type CallerOption, currentCaller } from "./caller";
import type { AgentOptions } from "./flags";
import { kill } from "./kill";
import { type SpawnOptions, spawn } from "./spawn";
import type { WorkerView } from "./view";
import { type ProgressOption, waitForTasks } from "./wait";

export interface AskOptions extends Omit<AgentOptions, "check" | "attempts"> {
  name?: string;
  cwd?: string;
  /** Aborting stops the worker. */
  signal?: AbortSignal;
}

type Options = AskOptions & CallerOption & ProgressOption;

/** One question to a headless worker. `report` is its answer, and `denied` what it was refused along the way. */
export async function ask(task: string, options: Options = {}): Promise<WorkerView> {
  const { caller = currentCaller() } = options;
  return answerOf(await spawn({ ...asSpawn(task, options), caller }), { ...options, caller });
}

export function asSpawn(task: string, options: AskOptions): SpawnOptions & { mode: "ask" } {
  const { name = "ask-{rand}", gc = "immediate" } = options;
  return { ...options, name, task, gc, headless: true, mode: "ask" };
}

/** Waits for a task that nobody else will attend to. Unless it is `done`, the worker is stopped and this throws. */
export async function answerOf(started: WorkerView, { caller, signal, onChange }: Options): Promise<WorkerView> {
  let result: WorkerView | undefined;
  try {
    const waited = await waitForTasks([started.taskId ?? 0], { caller, signal, onChange });
    [result] = waited.results;
    waited.markRead();
    if (result?.state === "done") return result;
  } finally {
    if (result?.state !== "done") await kill([started.id], { caller });
  }
  throw new HerdError(
    result?.reason === "timeout" ? "timeout" : result?.state === "failed" ? "failed" : "attention",
    `${started.kind} gave no answer. ${[result?.detail, result?.report?.slice(-2000)].filter(Boolean).join("\n")}`.trim(),
    `See what happened: herd logs /${started.name}`,
  );
}
