import { join } from "node:path";
import { HerdError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { stateDir } from "../base/paths";
import { oneLine } from "../base/text";
import { ringOnCommit } from "../store/bells";
import { addEvent } from "../store/events";
import { addNeed, countQueued, getTask, insertTask, lastTask, setText } from "../store/tasks";
import type { Check, Flags, Task, Worker } from "../store/types";
import { advance } from "./advance";
import type { Caller } from "./caller";
import { hasEnded } from "./state";

type WorkerFields = Pick<Worker, "id" | "name" | "kind" | "cwd" | "project" | "flags" | "host" | "reportPath">;

export function newWorker(fields: WorkerFields & Partial<Worker>, caller: Caller): Worker {
  return {
    head: false,
    owner: caller.owner,
    parent: caller.agent?.id ?? null,
    depth: (caller.agent?.depth ?? 0) + 1,
    dataDir: join(stateDir(), "data", fields.name, fields.id),
    phase: "queued",
    launch: 0,
    launchedAt: null,
    missedLaunches: 0,
    keeperPid: null,
    closing: null,
    pane: null,
    agentName: null,
    session: null,
    transcript: null,
    createdAt: Date.now(),
    closedAt: null,
    ...fields,
  };
}

export function checkText(text: string, what: string): void {
  if (typeof text !== "string" || text.trim() === "") {
    throw new HerdError("usage", `The ${what} is empty.`, "Say what to do, or give - to read it from stdin.");
  }
  if (Buffer.byteLength(text) > LIMITS.taskBytes) throw textTooLong(what);
}

export function textTooLong(what: string): HerdError {
  return new HerdError(
    "usage",
    `The ${what} is past the limit of ${LIMITS.taskBytes / 2 ** 20} MiB.`,
    "Put the text in a file, and name that file instead.",
  );
}

export function newCheck({ check, attempts }: Flags): Check | null {
  return check ? { command: check, attempts: 0, limit: attempts, passed: null, output: null } : null;
}

export interface NewTask {
  text: string;
  from: Pick<Caller, "owner" | "project">;
  mode?: Task["mode"];
  /** Ids of tasks that must succeed first. */
  after?: number[];
  timeoutMs?: number | null;
}

/** Queues a task behind the worker's others. Call it in a transaction. */
export function addTask(worker: Worker, { text, from, mode = "report", after = [], timeoutMs }: NewTask): Task {
  if (countQueued() >= LIMITS.queuedTasks) {
    throw new HerdError(
      "conflict",
      `The queue is at its limit of ${LIMITS.queuedTasks} tasks.`,
      "Wait for some to finish, or stop some with herd kill.",
    );
  }
  const previous = lastTask(worker.id);
  const behind = previous && !hasEnded(previous) ? previous : null;
  const needed = after.flatMap((id) => getTask(id) ?? []);
  const task = insertTask({
    workerId: worker.id,
    kind: worker.kind,
    owner: from.owner,
    project: from.project,
    title: oneLine(text, 120),
    mode,
    state: "queued",
    reason: null,
    detail: null,
    stage: "unsent",
    delivered: false,
    steer: false,
    ready: !behind && needed.every(({ state }) => state === "done"),
    requests: [],
    screen: null,
    news: 0,
    seen: 0,
    announced: 0,
    resumed: false,
    carriesOn: false,
    reminded: false,
    retries: 0,
    timeoutMs: timeoutMs ?? worker.flags.timeoutMs,
    check: newCheck(worker.flags),
    tokens: null,
    activity: null,
    denied: [],
    createdAt: Date.now(),
    startedAt: null,
    endedAt: null,
  });
  setText(task.id, "task", text);
  if (behind) addNeed(task.id, behind.id, false);
  for (const { id } of needed) addNeed(task.id, id, true);
  addEvent(worker, "queued", { taskId: task.id, title: task.title });
  ringOnCommit(worker.id);

  const failed = needed.find(({ state }) => state === "failed");
  const detail = `A task that it needs had already failed (${failed?.reason}).`;
  return (failed && advance(task.id, { type: "ended", reason: "dependency", detail })) ?? task;
}
