import { oneLine } from "../base/text";
import type { Entry } from "../kinds/types";
import { annotateTask } from "../store/tasks";
import type { Tokens } from "../store/types";
import { hasEnded } from "../workers/state";

/** Books a transcript's entries to tasks: their tokens, and what the agent is doing. */
export class Ledger {
  /** The agent's last words since it was last prompted. */
  lastResponse: string | null = null;
  #taskId: number | null = null;
  #nextTaskId: number | null = null;
  #usage = new Map<string, Tokens>();
  #activity: string | null = null;
  #changed = false;

  /** A transcript lags, so what comes before the next prompt in it still belongs to the task before. */
  expect(taskId: number): void {
    this.lastResponse = null;
    if (this.#taskId === null) this.begin(taskId);
    else if (taskId !== this.#taskId) this.#nextTaskId = taskId;
  }

  begin(taskId: number): void {
    this.#flush();
    this.#taskId = taskId;
    this.#nextTaskId = null;
    this.#usage = new Map();
    this.#activity = null;
  }

  book(entries: Iterable<Entry>): void {
    for (const entry of entries) {
      if (entry.type === "prompt") {
        this.lastResponse = null;
        if (this.#nextTaskId !== null) this.begin(this.#nextTaskId);
      }
      if (entry.type === "usage") this.#usage.set(entry.id, entry.tokens);
      if (entry.type === "tool") this.#activity = `${entry.tool} ${entry.text.slice(0, 1000)}`;
      if (entry.type === "response" && entry.text.trim() !== "" && this.#nextTaskId === null) {
        this.lastResponse = entry.text;
        this.#activity = entry.text;
      }
      this.#changed = true;
    }
    this.#flush();
  }

  #flush(): void {
    if (!this.#changed || this.#taskId === null) return;
    const sum = (key: keyof Tokens): number => this.#usage.values().reduce((total, tokens) => total + tokens[key], 0);
    annotateTask(this.#taskId, (task) => ({
      tokens: this.#usage.size > 0 ? { input: sum("input"), output: sum("output"), cached: sum("cached") } : null,
      activity: hasEnded(task) || this.#activity === null ? null : oneLine(this.#activity, 200),
    }));
    this.#changed = false;
  }
}
