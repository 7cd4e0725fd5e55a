import type { Ending, Request, State, Task } from "../store/types";

export type Status = "done" | "failed" | "question";

/** Everything that can happen to a task. */
export type Signal =
  /** All that it was queued behind has ended well. */
  | { type: "ready" }
  /** It has a slot. */
  | { type: "admitted" }
  /** There is a new message for it: one that continues a pause, or one that steers it. */
  | { type: "message" }
  /** A message is about to be handed to the agent. */
  | { type: "sent" }
  /** A turn has begun. `prompted` says that someone typed its prompt. */
  | { type: "turn"; prompted: boolean }
  | { type: "requests"; requests: Request[]; screen: string | null }
  | { type: "report"; taskId: number; status: Status; detail?: string }
  /** The turn ended with no report, and for a reason the task goes on. */
  | { type: "reminded" }
  | { type: "retrying"; detail: string }
  | { type: "waiting"; detail: string }
  | { type: "stalled"; detail: string; screen?: string | null }
  /** `final` when no agent is left to take a failure. */
  | { type: "checked"; passed: boolean; output: string; final?: boolean }
  | ({ type: "ended" } & Ending);

export const hasEnded = ({ state }: { state: State | null }): boolean => state === "done" || state === "failed";
/** Whether it ran its course, and was not cut short. */
export const endedByReport = ({ state, reason }: Pick<Task, "state" | "reason">): boolean =>
  state === "done" || reason === "reported" || reason === "check";
export const isPaused = ({ state }: { state: State | null }): boolean => state === "question" || state === "stalled";
export const needsAttention = (task: { state: State | null }): boolean => task.state === "blocked" || isPaused(task);
export const isActive = ({ state }: { state: State | null }): boolean =>
  state === "starting" || state === "working" || state === "blocked";

/** The task after `signal`: the same object, if the signal does not apply. The only code that changes a state. */
export function next(task: Task, signal: Signal, now: number): Task {
  const change = changeFor(task, signal);
  if (!change) return task;
  const after = { ...task, ...change };
  if (isActive(after)) {
    const running = after.stage === "taken" || after.stage === "checking" ? "working" : "starting";
    after.state = after.requests.length > 0 ? "blocked" : running;
    after.startedAt ??= now;
  }
  const asked = after.requests.filter(({ id }) => !task.requests.some((known) => known.id === id));
  // Any other dialog in a finished worker's tab is one that a person has opened.
  if (hasEnded(task)) return { ...after, news: after.news + Number(asked.some(({ type }) => type !== "dialog")) };
  if (hasEnded(after)) Object.assign(after, { endedAt: now, ready: false, steer: false, activity: null });

  if (!hasEnded(after) && !needsAttention(after)) after.seen = after.news;
  else if (after.state !== task.state || asked.length > 0) after.news++;
  return after;
}

function changeFor(task: Task, signal: Signal): Partial<Task> | null {
  // An agent can ask for something after it has reported.
  if (signal.type === "requests") {
    const same = Bun.deepEquals(signal.requests, task.requests);
    if (same && (signal.requests.length === 0 || signal.screen === task.screen)) return null;
    return { requests: signal.requests, screen: signal.screen };
  }
  if (hasEnded(task)) return null;
  // Until the agent has the newest message, what it does belongs to an earlier one.
  const withAgent = task.stage !== "unsent";
  const awaitsReport = withAgent && task.stage !== "checking" && isActive(task);

  switch (signal.type) {
    case "ready":
      return task.state === "queued" && !task.ready ? { ready: true } : null;
    case "admitted":
      return task.ready ? { state: "starting", ready: false } : null;
    case "message": {
      const fresh = { stage: "unsent", reminded: false, retries: 0, detail: null, screen: null } as const;
      if (isPaused(task)) return { ...fresh, state: "queued", ready: true };
      return { ...fresh, steer: task.steer || withAgent };
    }
    case "sent":
      return isActive(task) && task.stage !== "checking" ? { stage: "sent", delivered: true, steer: false } : null;
    case "turn":
      if (!withAgent || task.stage === "checking" || (task.state === "question" && !signal.prompted)) return null;
      return { state: "working", stage: "taken", detail: null, screen: null };
    case "report":
      return withAgent && signal.taskId === task.id ? reported(task, signal.status, signal.detail ?? null) : null;
    case "reminded":
      return awaitsReport ? { reminded: true } : null;
    case "retrying":
      return awaitsReport ? { retries: task.retries + 1, detail: signal.detail } : null;
    case "waiting":
      return awaitsReport ? { detail: signal.detail } : null;
    case "stalled":
      return awaitsReport ? { state: "stalled", detail: signal.detail, screen: signal.screen ?? null } : null;
    case "checked": {
      if (task.stage !== "checking" || !task.check) return null;
      const check = { ...task.check, attempts: task.check.attempts + 1, passed: signal.passed, output: signal.output };
      if (signal.passed) return { check, state: "done", detail: null };
      if (signal.final || check.attempts >= check.limit)
        return { check, state: "failed", reason: "check", detail: null };
      return { check, stage: "unsent", reminded: false, detail: "The check failed, and it is trying again." };
    }
    case "ended":
      return { state: "failed", reason: signal.reason, detail: signal.detail, requests: [], screen: null };
  }
}

function reported(task: Task, status: Status, detail: string | null): Partial<Task> | null {
  const taken = { stage: "taken", detail, screen: null } as const;
  if (status === "failed") return { ...taken, state: "failed", reason: "reported" };
  if (status === "question") return task.state === "question" ? null : { ...taken, state: "question" };
  if (!task.check) return { ...taken, state: "done" };
  return { ...taken, state: "working", stage: "checking", detail: "Running its check." };
}
