import { parseDuration } from "../base/duration";
import { HerdError } from "../base/errors";
import { oneLine } from "../base/text";
import { getTask } from "../store/tasks";
import type { Caller } from "../workers/caller";
import { describeRequest } from "../workers/quote";
import { settle } from "../workers/settle";
import { hasEnded, needsAttention } from "../workers/state";
import type { WorkerView } from "../workers/view";
import { waitForTasks } from "../workers/wait";
import type { ResultOptions, Targets } from "./api";
import { known } from "./options";
import { markReported, taskFor, unreportedTasks, workersFor } from "./roster";
import { untilNews } from "./watch";

type Options = ResultOptions & { any?: boolean };

export async function waitFor(targets: Targets | undefined, options: Options, caller: Caller): Promise<WorkerView[]> {
  const { any = false, onAttention = "throw", signal, timeout } = known("wait", options);
  if (!["throw", "return", "wait"].includes(onAttention)) {
    throw new HerdError("usage", `onAttention cannot be ${onAttention}.`, "Use throw, return or wait.");
  }
  const deadline = performance.now() + (timeout === undefined ? Infinity : parseDuration(timeout, "timeout"));
  const ids = await (targets === undefined ? unreportedTasks(caller.scope) : tasksOf(targets, caller));
  const attention = onAttention !== "wait";
  await settle();

  for (;;) {
    const inTime = await untilNews(ids, { any, attention, signal, timeoutMs: deadline - performance.now() });
    const ready = attention || !inTime ? ids : ids.filter((id) => hasEnded(getTask(id) ?? { state: "failed" }));
    const { results, pending, timedOut, markRead } = await waitForTasks(ready, { any, timeout: 0, caller });
    const stuck = results.filter(needsAttention);
    if (!inTime) throw timedOutError([...stuck, ...pending]);
    // Someone dealt with the request in the meantime.
    if (timedOut && ids.every((id) => getTask(id))) continue;
    for (const id of ids.filter((each) => !getTask(each))) {
      markReported(id);
      throw new HerdError("not_found", "A worker was removed before its result was read.", "See: herd ls --all");
    }
    if (stuck[0] && onAttention === "throw") throw attentionError(stuck[0], stuck);
    markRead();
    for (const view of results.filter(hasEnded)) markReported(view.taskId ?? 0);
    return any ? results.toSorted((a, b) => endOf(a) - endOf(b)) : results;
  }
}

async function tasksOf(targets: Targets, caller: Caller): Promise<number[]> {
  const workers = await workersFor(targets, caller);
  return workers.flatMap(({ id, name, head }) => {
    const self = id === caller.agent?.id;
    if (!head && !(self && workers.length === 1)) return self ? [] : (taskFor(id)?.id ?? []);
    const problem = `${name} is ${head ? "a head" : "running this workflow"}, so there is no result to wait for.`;
    throw new HerdError("usage", problem, "See the workers with: herd ls");
  });
}

function endOf({ endedAt }: WorkerView): number {
  return endedAt ? Date.parse(endedAt) : Number.MAX_SAFE_INTEGER;
}

function timedOutError(workers: WorkerView[]): HerdError {
  const names = workers.slice(0, 5).map(({ name }) => name);
  const more = workers.length > names.length ? ` and ${workers.length - names.length} more` : "";
  const error = new HerdError("timeout", `Timed out waiting for ${names.join(", ")}${more}.`, "The work goes on.");
  return Object.assign(error, { workers });
}

function attentionError(first: WorkerView, workers: WorkerView[]): HerdError {
  const [request] = first.requests ?? [];
  const words = oneLine((first.state === "question" ? first.report : first.detail) ?? "", 200);
  const what = request ? describeRequest(request) : `${first.state === "question" ? "asks" : "has stalled"}: ${words}`;
  const hint = `See what it needs: herd-wait /${first.name}\nA workflow can deal with this itself, by the wait's onAttention.`;
  return Object.assign(new HerdError("attention", `${first.name} ${what}`, hint), { workers });
}
