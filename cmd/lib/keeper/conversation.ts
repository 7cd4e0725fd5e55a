import { lstatSync } from "node:fs";
import { lastLines } from "../base/text";
import type { Entry, Kind, Listener, TurnEnd } from "../kinds/types";
import { write } from "../store/db";
import { currentTask, getTask, getText, setText } from "../store/tasks";
import type { Ending, Request, Task, Worker } from "../store/types";
import { updateWorker } from "../store/workers";
import { advance } from "../workers/advance";
import { clearReport, takeReport } from "../workers/reports";
import { hasEnded } from "../workers/state";
import { likelyStatusOf } from "../workers/status-line";
import { keepResult } from "../workers/worktrees/changes";
import { openPromptedTask, takeRewrite } from "./afterwards";
import { Ledger } from "./ledger";
import { logFault } from "./log";
import { isFromHerd, messageFor } from "./prompts";
import { concludeTurn, type Sequel } from "./turn";

/** Turns what the agent does into records. It knows which task the agent has, so nothing is booked to another. */
export class Conversation implements Listener {
  /** What is open in the agent, and the screen that shows it. */
  open: { requests: Request[]; screen: string | null } = { requests: [], screen: null };
  /** When a message was handed over that no turn has confirmed yet. */
  unconfirmedSince: number | null = null;
  /** What is to follow the last turn, and when that turn ended. */
  sequel: Sequel | null = null;
  lastTurnAt: number = performance.now();

  #taskId: number | null = null;
  #remembers: boolean;
  #reportSeen = "";
  readonly #ledger = new Ledger();
  /** Changes that the store refused, say on a full disk. They are made, in order, as soon as it takes them. */
  readonly #backlog: (() => void)[] = [];

  constructor(
    private readonly worker: Worker,
    private readonly kind: Kind,
    private readonly events: { changed(): void; ended(ending: Ending): void },
  ) {
    this.#remembers = worker.session !== null;
  }

  /** Records that the task's message is sent, and returns it. In that order, so that no crash can send it twice. */
  handOver(task: Task): string | null {
    if (this.#tookEarlierReport(task)) return null;
    keepResult(this.worker.id);
    clearReport(this.worker);
    const message = write(() => {
      const now = getTask(task.id);
      if (now?.stage !== "unsent") return null;
      const text = messageFor(this.worker, this.kind, now, this.#remembers);
      return advance(task.id, { type: "sent" }, { message: null, report: null, response: null }) && text;
    });
    if (message === null) return null;
    this.#taskId = task.id;
    this.#remembers = true;
    this.#ledger.expect(task.id);
    this.#awaitTurn();
    return message;
  }

  /** Like `handOver`, for words of herd's own that ask for no new report. */
  nudge(task: Task): void {
    advance(task.id, { type: "sent" });
    this.#awaitTurn();
  }

  /** Stops waiting for a message to be confirmed. */
  giveUp(): void {
    this.unconfirmedSince = null;
  }

  /** Looks at the report file, if it has changed. */
  takeReport(): void {
    const stats = lstatSync(this.worker.reportPath, { throwIfNoEntry: false });
    const version = stats ? `${this.#taskId} ${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
    const task = version !== this.#reportSeen && this.kind.reportsBy !== "output" && this.#task();
    if (!task) return;
    const changed = hasEnded(task) ? takeRewrite(this.worker, task) : null;
    if (changed !== null) this.#begin(changed);
    const answered = this.#task() ?? task;
    if (!hasEnded(answered)) takeReport(this.worker, answered);
    if (this.#task()?.stage !== "sent") this.unconfirmedSince = null;
    this.#reportSeen = version;
  }

  retryBacklog(): void {
    for (; this.#backlog[0]; this.#backlog.shift()) this.#backlog[0]();
  }

  session(session: string, transcript: string | null): void {
    this.#record(() => updateWorker(this.worker.id, { session, transcript }));
  }

  turnStarted(prompt: string | null): void {
    // A transcript can show herd's own prompt after the report that answers it.
    const fromPerson = prompt !== null && this.unconfirmedSince === null && !isFromHerd(prompt);
    this.unconfirmedSince = null;
    this.sequel = null;
    this.lastTurnAt = performance.now();
    this.#record(() => {
      updateWorker(this.worker.id, { inTurn: true });
      const current = currentTask(this.worker.id);
      if (fromPerson && current && hasEnded(current)) return this.#begin(openPromptedTask(this.worker, prompt));
      const task = this.#task();
      if (!task) return;
      const answered = fromPerson && task.state === "question";
      if (answered) clearReport(this.worker);
      advance(task.id, { type: "turn", prompted: fromPerson }, answered ? { report: null } : {});
    });
  }

  turnEnded(end: TurnEnd): string | null {
    const reminder = this.#conclude(end);
    if (reminder === null) this.#record(() => updateWorker(this.worker.id, { inTurn: false }));
    return reminder;
  }

  #conclude(end: TurnEnd): string | null {
    this.lastTurnAt = performance.now();
    const message = end.message ?? this.#ledger.lastResponse;
    const taskId = this.#taskId;
    // A turn that ends before the newest message is confirmed was an earlier one.
    if (taskId === null || this.unconfirmedSince !== null) return null;
    this.#record(() => {
      const task = getTask(taskId);
      if (!task) return;
      if (message && !end.error) setText(taskId, "response", message);
      this.sequel = concludeTurn(this.worker, this.kind, task, { ...end, message });
    });
    if (this.sequel?.type !== "remind") return null;
    const { text } = this.sequel;
    this.sequel = null;
    return text;
  }

  requests(requests: Request[], screen: string | null): void {
    this.open = { requests, screen };
    // The agent cannot take a message while a dialog is in the way.
    if (this.unconfirmedSince !== null) this.unconfirmedSince = performance.now();
    this.events.changed();
  }

  entries(entries: Iterable<Entry>): void {
    this.#ledger.book(entries);
  }

  exited(how: string, output: string): void {
    const words = lastLines(output, 15);
    this.events.ended({ reason: "exited", detail: `${this.worker.kind} ${how}.${words ? `\n${words}` : ""}` });
  }

  #task(): Task | null {
    return this.#taskId === null ? null : getTask(this.#taskId);
  }

  #awaitTurn(): void {
    this.unconfirmedSince = performance.now();
    this.sequel = null;
  }

  #begin(taskId: number): void {
    this.#taskId = taskId;
    this.#ledger.begin(taskId);
  }

  /** A task that was cut short after its report goes on from that report: to its check, or back to its question. */
  #tookEarlierReport(task: Task): boolean {
    const report =
      task.carriesOn && !task.delivered && !getText(task.id, "message") ? getText(task.id, "report") : null;
    if (report === null) return false;
    const status = this.kind.reportsBy !== "output" && likelyStatusOf(report) === "question" ? "question" : "done";
    write(() => advance(task.id, { type: "sent" }) && advance(task.id, { type: "report", taskId: task.id, status }));
    this.#begin(task.id);
    return true;
  }

  #record(change: () => void): void {
    this.#backlog.push(change);
    try {
      this.retryBacklog();
    } catch (error) {
      logFault(this.worker.id, error);
    }
    this.events.changed();
  }
}
