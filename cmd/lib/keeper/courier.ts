import { lastLines } from "../base/text";
import type { Pane } from "../hosts/types";
import { newRequest, type RequestFields } from "../kinds/requests";
import type { Agent, Readiness } from "../kinds/types";
import type { Request, Task, Worker } from "../store/types";
import { advance } from "../workers/advance";
import { ownerKey } from "../workers/caller";
import { announce, hasRunningTasks, unannounced } from "../workers/news";
import { isActive } from "../workers/state";
import type { Conversation } from "./conversation";
import { AFTER_API_ERROR } from "./prompts";
import { concludeCommand } from "./turn";

/** How long a message may go unconfirmed. The first also waits for the agent to start, perhaps beside many others. */
const CONFIRM_MS = 15_000;
const FIRST_CONFIRM_MS = 90_000;
const BACKGROUND_MS = 10 * 60_000;
const INTERRUPT_AGAIN_MS = 3000;

const OBSTACLES: Partial<Record<Readiness, RequestFields>> = {
  draft: { type: "draft", summary: "unsent text" },
  unknown: { type: "dialog", summary: "a screen with no input box, where a message waits" },
};

/** Delivers messages to the agent, each once, and only when it is safe to. */
export class Courier {
  /** Set while a message waits for a person to clear the way. */
  obstacle: Request | null = null;
  #confirmMs = FIRST_CONFIRM_MS;
  #interruptedAt = -Infinity;

  constructor(
    private readonly worker: Worker,
    private readonly agent: Agent,
    private readonly conversation: Conversation,
    private readonly pane: Pane | null,
  ) {}

  /** Returns whether a message is still waiting for the agent to be ready. */
  async step(task: Task): Promise<boolean> {
    const { conversation } = this;
    if (conversation.unconfirmedSince !== null) {
      await this.#giveUpIfLate(task, conversation.unconfirmedSince);
      return false;
    }
    const compose = isActive(task) ? this.#due(task) : null;
    const readiness = compose && (await this.agent.readiness());
    const found = readiness && OBSTACLES[readiness];
    if (found?.type !== this.obstacle?.type) this.obstacle = found ? newRequest(found) : null;
    if (!compose) return false;
    if (readiness === "busy" && task.steer && performance.now() - this.#interruptedAt > INTERRUPT_AGAIN_MS) {
      this.#interruptedAt = performance.now();
      await this.agent.interrupt();
    }
    if (readiness !== "ready") return readiness === "busy";
    this.agent.catchUp();
    const message = compose();
    this.#confirmMs = CONFIRM_MS;
    this.#interruptedAt = -Infinity;
    if (message !== null) await this.agent.send(message);
    return false;
  }

  /** If there is something to say: the function that records it as sent, and returns it. */
  #due(task: Task): (() => string | null) | null {
    const { conversation, worker } = this;
    if (task.stage === "unsent") return () => conversation.handOver(task);
    const { sequel } = conversation;
    const waited = performance.now() - conversation.lastTurnAt;
    const nudge = (text: () => string) => (): string => {
      conversation.nudge(task);
      return text();
    };
    if (sequel?.type === "retry" && waited >= sequel.pauseMs) return nudge(() => AFTER_API_ERROR);
    if (sequel?.type === "await-workers" && sequel.result) {
      if (hasRunningTasks(ownerKey(worker))) return null;
      concludeCommand(worker, task, sequel.result);
      conversation.sequel = null;
    } else if (sequel?.type === "await-workers") {
      const owner = ownerKey(worker);
      const news = unannounced(owner);
      if (news.length > 0) return nudge(() => `Message from herd: ${announce(news, owner, worker.name)}`);
      if (!hasRunningTasks(owner))
        return nudge(() => "Message from herd: none of your workers is running now. Carry on.");
    }
    if (sequel?.type === "await-commands" && waited >= BACKGROUND_MS) {
      advance(task.id, { type: "stalled", detail: `It has not reported, and still waits for: ${sequel.commands}` });
    }
    return null;
  }

  /** The message may yet arrive, so it is never sent again. */
  async #giveUpIfLate(task: Task, since: number): Promise<void> {
    if (performance.now() - since < this.#confirmMs || this.conversation.open.requests.length > 0) return;
    const screen = this.pane && lastLines(await this.pane.read("text"), 40);
    if (this.conversation.unconfirmedSince !== since) return;
    const detail = "Its message was sent, but nothing shows that it arrived. It has not been sent again.";
    advance(task.id, { type: "stalled", detail, screen });
    this.conversation.giveUp();
  }
}
