import type { Duration } from "../base/duration";
import { HerdError } from "../base/errors";
import { write } from "../store/db";
import { addEvent } from "../store/events";
import { annotateTask, currentTask, getTask, getText } from "../store/tasks";
import type { HostRef, Task, Worker } from "../store/types";
import { updateWorker } from "../store/workers";
import { advance } from "./advance";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "./caller";
import { addTask, checkText, newCheck } from "./create";
import { findWorker } from "./find";
import { taskTimeout } from "./flags";
import { awaitClosed } from "./kill";
import { nameIn } from "./names";
import { startQueued } from "./queue";
import { answerCommands, describeRequest } from "./quote";
import { hostToReopen, reopen } from "./reopen";
import { settle, watchStore } from "./settle";
import { hasEnded, isPaused, needsAttention } from "./state";
import { viewOfTask, type WorkerView } from "./view";

export interface SendOptions {
  /** Interrupt the turn and steer the current task, instead of queueing a new one. */
  now?: boolean;
  /** The time limit of a new task. The default is that of the spawn. */
  timeout?: Duration;
  /** Replaces the worker's check, for this message's task, later ones and its merge. "" removes it. */
  check?: string;
}

/**
 * `confirmed`: the agent has it. `queued`: herd has it, and will deliver it once. `unknown`: it was handed over, and
 * nothing showed that it arrived. A message that is refused throws instead, and was not recorded.
 */
export type Delivery = "confirmed" | "queued" | "unknown";

export type Sent = WorkerView & { delivery: Delivery };

/** How long to watch an open worker that is still finishing its turn, before calling the message queued. */
const TURN_MS = 3000;

/** Continues a paused task, or adds one behind the current task. Reopens a closed worker. */
export async function send(
  name: string,
  text: string,
  options: SendOptions & CallerOption & { mode?: Task["mode"] } = {},
): Promise<Sent> {
  const { caller = currentCaller() } = options;
  checkText(text, "message");
  await settle();
  const { id } = findWorker(name, caller);
  let host: HostRef | null = null;
  for (;;) {
    const { worker, task } = write(() => {
      const worker = findWorker(id, caller);
      refuseIfUnfit(worker, caller);
      if (worker.closing || (worker.phase === "closed" && !host)) return { worker, task: null };
      const open = host && worker.phase === "closed" ? reopen(worker, host, caller) : worker;
      return { worker, task: record(open, text, caller, options) };
    });
    if (task) return confirm(task, worker.phase === "running" && !options.now);
    await awaitClosed([worker]);
    host = await hostToReopen(worker, caller);
  }
}

function refuseIfUnfit(worker: Worker, caller: Caller): void {
  if (worker.head) {
    throw new HerdError(
      "usage",
      `${worker.name} is a head, which herd never types at.`,
      `Go to it: herd attach ${worker.name}`,
    );
  }
  requireAuthority(caller, worker);
  const request = currentTask(worker.id)?.requests.find(({ type }) => type !== "draft");
  if (!request) return;
  throw new HerdError(
    "attention",
    `${worker.name} ${describeRequest(request)}, so the message was not sent.`,
    `Answer it first: ${answerCommands(nameIn(caller.scope, worker.name), request)[0]}`,
  );
}

function record(given: Worker, text: string, caller: Caller, options: SendOptions & { mode?: Task["mode"] }): Task {
  const { check } = options;
  const worker =
    (check !== undefined && updateWorker(given.id, { flags: { ...given.flags, check: check || null } })) || given;
  const current = currentTask(worker.id);
  if (!current || hasEnded(current) || !(options.now || isPaused(current))) {
    return addTask(worker, { text, from: caller, mode: options.mode, timeoutMs: taskTimeout(options.timeout) });
  }
  if (check !== undefined) annotateTask(current.id, () => ({ check: newCheck(worker.flags) }));
  const message = [getText(current.id, "message"), text].filter(Boolean).join("\n\n");
  addEvent(worker, isPaused(current) ? "continued" : "steered", { taskId: current.id });
  return advance(current.id, { type: "message" }, { message }) ?? current;
}

async function confirm(task: Task, mayBeBusy: boolean): Promise<Sent> {
  await startQueued();
  const patience = performance.now() + (mayBeBusy ? TURN_MS : 10 * TURN_MS);
  // Once it is handed over, the keeper either sees it arrive or says in good time that it did not.
  const settled = await watchStore(() => {
    const now = getTask(task.id) ?? { ...task, state: "failed" as const };
    if (now.state === "queued" || hasEnded(now) || needsAttention(now)) return now;
    if (now.stage === "unsent") return performance.now() > patience ? now : undefined;
    return now.stage === "sent" ? undefined : now;
  });
  const view = viewOfTask(task);
  if (settled?.stage !== "unsent") return { ...view, delivery: settled?.stage === "sent" ? "unknown" : "confirmed" };
  if (!hasEnded(view)) return { ...view, delivery: "queued" };
  throw new HerdError(
    "failed",
    `The message did not reach ${view.name}. ${view.detail}`,
    `See why: herd-wait /${view.name}`,
  );
}
