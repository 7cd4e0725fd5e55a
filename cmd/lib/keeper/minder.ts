import type { Env } from "../base/paths";
import { serial } from "../base/serial";
import type { Pane } from "../hosts/types";
import type { Agent } from "../kinds/types";
import { write } from "../store/db";
import { addEvent } from "../store/events";
import { annotateTask, currentTask, lastTask } from "../store/tasks";
import type { Request, Task, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { advance } from "../workers/advance";
import { requestClose } from "../workers/close";
import type { KeeperCall } from "../workers/keeper-line";
import { hasEnded, isActive } from "../workers/state";
import { answerCall } from "./calls";
import { Checker } from "./check";
import type { Conversation } from "./conversation";
import { Courier } from "./courier";
import { collector } from "./gc";
import { logFault } from "./log";
import { presenter } from "./presence";
import { NOBODY_TO_ASK } from "./prompts";
import { reportWatch } from "./report-watch";

const EAGER_MS = 20;
const ACTIVE_MS = 500;
const IDLE_MS = 10_000;
/** An agent goes on for a moment after its task has ended, and its transcript for a moment after that. */
const LINGER_MS = 3000;

export interface Minded {
  worker: Worker;
  env: Env;
  agent: Agent;
  conversation: Conversation;
  pane: Pane | null;
}

/** Does what the store and the agent call for. A step works from the present state, so a missed one is made up. */
export class Minder {
  readonly #courier: Courier;
  readonly #checker: Checker;
  readonly #closesIn: ReturnType<typeof collector>;
  readonly #present: ReturnType<typeof presenter> | null;
  readonly #watchReport: () => void;
  readonly #serially = serial();
  #stopped = false;
  #polledAt = performance.now();
  #activeAt = performance.now();
  #waitingSince: number | null = null;

  constructor(private readonly minded: Minded) {
    const { worker, env, agent, conversation, pane } = minded;
    this.#courier = new Courier(worker, agent, conversation, pane);
    this.#checker = new Checker(worker, env);
    this.#closesIn = collector(worker, agent, pane);
    this.#present = pane && presenter(worker, pane);
    // Not through a step, which may be in the middle of a call to herdr.
    this.#watchReport = reportWatch(worker, () => this.#catchUp());
  }

  /** Returns how long the next step can wait. */
  step(): Promise<number> {
    return this.#serially(async () => (this.#stopped ? IDLE_MS : this.#step()));
  }

  async call(call: KeeperCall, gone: AbortSignal): Promise<object | null> {
    const { agent, worker, pane } = this.minded;
    if (call.type === "hook") return (await agent.hook?.(call.payload, gone)) ?? null;
    await this.#serially(() => answerCall({ worker, agent, pane, requests: () => this.#requests() }, call));
    // Whoever answered may wait next, and must not be shown the same request.
    this.#recordRequests();
    return null;
  }

  /** With the agent gone, a report that it left can still pass its check. */
  async lastCheck(): Promise<void> {
    this.#stopped = true;
    await this.#checker.finished();
    this.#catchUp();
    const task = currentTask(this.minded.worker.id);
    if (this.#checker.isDue(task)) await this.#checker.start(task, true);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([this.minded.agent.stop(), this.#checker.stop()]);
    this.#catchUp();
  }

  async #step(): Promise<number> {
    const { worker, agent, conversation } = this.minded;
    const before = currentTask(worker.id);
    if (before && !hasEnded(before)) this.#watchReport();
    this.#catchUp();
    if (!before) return IDLE_MS;
    if (isActive(before) || this.#requests().length > 0) this.#activeAt = performance.now();
    const active = performance.now() - Math.max(this.#activeAt, conversation.lastTurnAt) < LINGER_MS;
    if (performance.now() - this.#polledAt >= ACTIVE_MS - EAGER_MS) {
      this.#polledAt = performance.now();
      await agent.poll(active).catch((error) => logFault(worker.id, error));
    }

    let task = currentTask(worker.id) ?? before;
    if (this.#stopped) return IDLE_MS;
    if (task.mode === "ask") await this.#denyAll(task);
    const waiting = (await this.#courier.step(task)) || (await this.#checkAfterTurn(task));
    this.#recordRequests();

    task = currentTask(worker.id) ?? task;
    this.#present?.(task, getWorker(worker.id)?.agentName ?? null).catch((error) => logFault(worker.id, error));
    const closesIn = await this.#closesIn(task, conversation.lastTurnAt);
    if (closesIn === 0) this.#closeUnlessWanted(task);

    // The screen follows a turn's end by moments, so it is worth looking often, but not all through a long turn.
    this.#waitingSince = waiting ? (this.#waitingSince ?? performance.now()) : null;
    const eager = waiting && performance.now() - Math.max(this.#waitingSince ?? 0, conversation.lastTurnAt) < LINGER_MS;
    return Math.min(closesIn || IDLE_MS, eager ? EAGER_MS : active || !hasEnded(task) ? ACTIVE_MS : IDLE_MS);
  }

  #catchUp(): void {
    const { worker, agent, conversation } = this.minded;
    try {
      conversation.retryBacklog();
      agent.catchUp();
      if (!worker.head) conversation.takeReport();
    } catch (error) {
      logFault(worker.id, error);
    }
  }

  /** Returns whether a check is waiting for the turn to end. */
  async #checkAfterTurn(task: Task): Promise<boolean> {
    if (!this.#checker.isDue(task)) return false;
    const readiness = await this.minded.agent.readiness();
    if (readiness === "busy" || readiness === "dialog") return readiness === "busy";
    if (!this.#stopped) void this.#checker.start(task);
    return false;
  }

  async #denyAll(task: Task): Promise<void> {
    const { worker, agent } = this.minded;
    for (const request of this.#requests()) {
      await agent.answer(request, { decision: "deny", message: NOBODY_TO_ASK });
      write(() => {
        annotateTask(task.id, ({ denied }) => ({ denied: [...denied, request.summary] }));
        addEvent(worker, "answered", { taskId: task.id, request: request.summary, decision: "deny", by: "herd" });
      });
    }
  }

  #requests(): Request[] {
    const { obstacle } = this.#courier;
    return [...this.minded.conversation.open.requests, ...(obstacle ? [obstacle] : [])];
  }

  #recordRequests(): void {
    const task = currentTask(this.minded.worker.id);
    if (!task || (task.mode === "ask" && this.#requests().length > 0)) return;
    advance(task.id, { type: "requests", requests: this.#requests(), screen: this.minded.conversation.open.screen });
  }

  /** A follow-up may have come while the keeper was deciding. */
  #closeUnlessWanted(task: Task): void {
    const { worker } = this.minded;
    write(() => {
      if (lastTask(worker.id)?.id === task.id) requestClose(worker, { reason: "killed", detail: "It had finished." });
    });
  }
}
