import { asHerdError } from "../base/errors";
import { isDirectory } from "../base/paths";
import { guardGroup, within } from "../base/process";
import { alarm } from "../base/watch";
import { withoutRedirects } from "../git/run";
import { herdrPane } from "../hosts/herdr/pane";
import { kindOf } from "../kinds";
import { listen } from "../store/bells";
import { currentTask } from "../store/tasks";
import type { Ending, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { closeWorker } from "../workers/close";
import { takeEnvironment } from "../workers/environment";
import { startQueued } from "../workers/queue";
import { changesOf } from "../workers/worktrees/changes";
import { serveCalls } from "./calls";
import { Conversation } from "./conversation";
import { deadline } from "./deadline";
import { Minder } from "./minder";
import { prepareFolder } from "./prepare";
import { nameAgent } from "./presence";
import { HUNG_UP, handleSignals } from "./signals";
import { startAgent } from "./start";

/** herdr kills everything in a closed pane half a second after it hangs up. */
const HANGUP_MS = 200;
const RETRY_MS = 1000;
const FOLDER_GONE: Ending = {
  reason: "lost",
  detail: "Its worktree was deleted. What it had committed is on its branch.",
};

/** The life of one launch: start the agent, step until something ends it, and record that. */
export class Keeper {
  readonly #ended = Promise.withResolvers<Ending>();
  readonly #alarm = alarm();
  readonly #followDeadline = deadline(this.#ended.resolve);
  readonly #stopping = new AbortController();
  #minder: Minder | null = null;
  #lastState: string | undefined;
  /** Launches of other workers that this one has under way, and must see through before it exits. */
  #starting: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly worker: Worker,
    private readonly fault: (error: unknown) => void,
  ) {}

  async run(): Promise<Ending> {
    const { worker } = this;
    const ownsKeys = kindOf(worker.kind).reportsBy !== "output" && worker.host.type !== "headless";
    handleSignals(worker, ownsKeys, (ending) => this.#end(ending));
    const started = this.#start().catch((error) => {
      const { message, hint } = asHerdError(error);
      this.#end({ reason: "exited", detail: `${message} ${hint}`.trimEnd() });
    });
    void this.#loop();

    const ending = await this.#ended.promise;
    this.#stopping.abort();
    // The agent goes first, so that a report that it writes at the last moment is there to be read.
    const stopped = Promise.all([started, this.#minder?.stop()]).catch(this.fault);
    await (ending === HUNG_UP ? within(HANGUP_MS, stopped) : stopped);
    closeWorker(worker.id, ending);
    await Promise.all([stopped, this.#starting]);
    return ending;
  }

  async #start(): Promise<void> {
    const { worker } = this;
    const kind = kindOf(worker.kind);
    const pane = worker.pane && herdrPane(worker.pane);
    const given = takeEnvironment(worker);
    const env = worker.worktree ? withoutRedirects(given) : given;
    await prepareFolder(worker, env, this.#stopping.signal);
    this.#stopping.signal.throwIfAborted();
    const conversation = new Conversation(worker, kind, {
      changed: this.#alarm.ring,
      ended: (ending) => Promise.resolve(this.#minder?.lastCheck()).finally(() => this.#end(ending)),
    });
    const minder = new Minder({
      worker,
      env,
      pane,
      conversation,
      agent: startAgent(worker, kind, env, pane, conversation),
    });
    this.#minder = minder;
    serveCalls(worker.id, (call, gone) => minder.call(call, gone));
    // In a tab the agent shares the keeper's group. Whatever of it outlives the hang-up is ended by this.
    if (pane) guardGroup(process.pid);
    if (pane && kind.reportsBy !== "output") nameAgent(worker, pane).catch(this.fault);
    this.#alarm.ring();
  }

  async #loop(): Promise<void> {
    listen(() => {
      this.#followStore();
      this.#alarm.ring();
    }, this.worker.id);
    for (;;) {
      this.#followStore();
      const delay = await this.#minder?.step().catch(this.fault);
      await this.#alarm.sleep(delay ?? RETRY_MS);
    }
  }

  /** What must not wait for a step: a kill, the time limit, and the tasks behind this one. */
  #followStore(): void {
    try {
      const worker = getWorker(this.worker.id);
      if (worker?.phase !== "running") this.#end({ reason: "lost", detail: "Its record was closed." });
      else if (worker.closing) this.#end(worker.closing);
      const task = currentTask(this.worker.id);
      this.#followDeadline(task);
      const state = `${task?.id} ${task?.state}`;
      if (state !== this.#lastState) this.#starting = Promise.all([this.#starting, startQueued().catch(this.fault)]);
      this.#lastState = state;
      if (!worker?.worktree) return;
      if (task) changesOf(worker, task);
      // An agent cannot follow its folder to a new one of the same path, so only a new launch can go on.
      if (this.#minder && !isDirectory(worker.worktree.path)) this.#end(FOLDER_GONE);
    } catch (error) {
      this.fault(error);
    }
  }

  #end(ending: Ending): void {
    this.#ended.resolve(ending);
  }
}
