import { HerdError } from "../base/errors";
import { currentTask, getTask, getText, unfinishedNeeds } from "../store/tasks";
import type { Changes, Check, PaneRef, Reason, Request, State, Task, Tokens, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { quoteOf } from "./quote";
import { hasEnded, isPaused } from "./state";
import { changesOf } from "./worktrees/changes";

/** A worker and one of its tasks, as `--json` prints them. A head has no task. */
export interface WorkerView {
  name: string;
  id: string;
  kind: string;
  head: boolean;
  parent: string | null;
  cwd: string;
  dataDir: string;
  /** Null again once it is removed. `base` is a commit, and `target` the branch that it lands on. */
  worktree: { branch: string; path: string; base: string; target: string | null } | null;
  /** What its worktree held when the task ended. */
  changes: Changes | null;
  open: boolean;
  host: Worker["host"]["type"];
  pane: PaneRef | null;
  taskId: number | null;
  state: State | null;
  reason: Reason | null;
  detail: string | null;
  title: string | null;
  task: string | null;
  report: string | null;
  reportPath: string | null;
  /** `expect` is the text to give to `herd answer --expect`. */
  requests: (Request & { expect: string })[] | null;
  screen: string | null;
  unread: boolean;
  check: Check | null;
  tokens: Tokens | null;
  activity: string | null;
  denied: string[] | null;
  createdAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

export interface ViewOptions {
  /** False leaves `task` and `report` null, for a listing that does not show them. */
  texts?: boolean;
}

export function viewOf(
  worker: Worker,
  task: Task | null = currentTask(worker.id),
  { texts = true }: ViewOptions = {},
): WorkerView {
  const answered = task !== null && (hasEnded(task) || isPaused(task));
  const open = worker.phase !== "closed";
  return {
    name: worker.name,
    id: worker.id,
    kind: worker.kind,
    head: worker.head,
    parent: worker.parent,
    cwd: worker.cwd,
    dataDir: worker.dataDir,
    worktree: worktreeView(worker),
    changes: task && (texts ? changesOf(worker, task) : (task.changes ?? null)),
    open,
    host: worker.host.type,
    pane: worker.phase === "running" ? worker.pane : null,
    taskId: task?.id ?? null,
    state: task?.state ?? null,
    reason: task?.reason ?? null,
    detail: task?.state === "queued" ? waitingFor(task) : (task?.detail ?? null),
    title: task?.title ?? null,
    task: task && texts ? getText(task.id, "task") : null,
    report: answered && texts ? getText(task.id, "report") : null,
    reportPath: worker.head ? null : worker.reportPath,
    requests: task?.requests.length ? task.requests.map((request) => ({ ...request, expect: quoteOf(request) })) : null,
    screen: task?.screen ?? null,
    unread: task !== null && task.news > task.seen,
    check: task?.check ?? null,
    tokens: task?.tokens ?? null,
    activity: task?.activity ?? null,
    denied: task?.denied.length ? task.denied : null,
    createdAt: new Date(task?.createdAt ?? worker.createdAt).toISOString(),
    startedAt: timestamp(task?.startedAt),
    endedAt: timestamp(task?.endedAt),
  };
}

/** That task as it is now. */
export function viewOfTask({ id, workerId }: Pick<Task, "id" | "workerId">, options?: ViewOptions): WorkerView {
  const worker = getWorker(workerId);
  if (worker) return viewOf(worker, getTask(id), options);
  throw new HerdError(
    "not_found",
    `The worker ${workerId} was removed meanwhile.`,
    "See what is left with: herd ls --all",
  );
}

/** That worker as it is now, or as it last was. */
export function freshView(worker: Worker, options?: ViewOptions): WorkerView {
  return viewOf(getWorker(worker.id) ?? worker, undefined, options);
}

function worktreeView({ worktree }: Worker): WorkerView["worktree"] {
  if (!worktree || worktree.stage === "removed") return null;
  const { branch, path, base, target } = worktree;
  return { branch, path, base, target };
}

function waitingFor(task: Task): string {
  const needs = task.ready ? [] : unfinishedNeeds(task.id);
  const names = needs.map(({ workerId }) =>
    workerId === task.workerId ? "its current task" : getWorker(workerId)?.name,
  );
  return `Waiting for ${names.join(", ") || "a free slot"}.`;
}

function timestamp(time: number | null | undefined): string | null {
  return time ? new Date(time).toISOString() : null;
}
