import { runCommand } from "../base/command";
import { messageOf } from "../base/errors";
import { type Env, privatePath } from "../base/paths";
import type { Task, Worker } from "../store/types";
import { advance } from "../workers/advance";
import { hasEnded } from "../workers/state";
import { logFault } from "./log";
import { checkFailed } from "./prompts";

/** Runs the check of a task that has reported, one at a time. */
export class Checker {
  #running: { done: Promise<void>; stop: AbortController } | null = null;

  constructor(
    private readonly worker: Worker,
    private readonly env: Env,
  ) {}

  /** Whether the task needs a check that is not running yet. Stops one that the task has no more use for. */
  isDue(task: Task | null): task is Task {
    const wanted = task?.stage === "checking" && !hasEnded(task);
    if (!wanted) this.#running?.stop.abort();
    return wanted && this.#running === null;
  }

  /** `final` when no agent is left to take a failure. */
  start(task: Task, final = false): Promise<void> {
    const stop = new AbortController();
    const done = this.#run(task, stop.signal, final)
      .catch((error) => logFault(this.worker.id, error))
      .finally(() => {
        this.#running = null;
      });
    this.#running = { done, stop };
    return done;
  }

  async finished(): Promise<void> {
    await this.#running?.done;
  }

  stop(): Promise<void> {
    this.#running?.stop.abort();
    return this.finished();
  }

  async #run({ id, check }: Task, signal: AbortSignal, final: boolean): Promise<void> {
    if (!check) return;
    const options = { cwd: this.worker.cwd, env: this.env, log: privatePath(this.worker.id, "check.log"), signal };
    const result = await runCommand(check.command, options).catch((error) => ({
      passed: false,
      output: `The check could not be run: ${messageOf(error)}`,
    }));
    if (signal.aborted) return;
    const again = !result.passed && !final && check.attempts + 1 < check.limit;
    advance(id, { type: "checked", ...result, final }, again ? { message: checkFailed(check, result.output) } : {});
  }
}
