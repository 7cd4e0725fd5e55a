import type { Pane } from "../hosts/types";
import { showsPaste } from "./screen";
import type { Look } from "./tab";

/** An agent can draw its input box a moment before a start-up dialog. */
const COLD_MS = 600;
/** An Enter that follows a paste closely is taken for a part of it. */
const PASTE_MS = 80;
const AGAIN_MS = 1500;
const ENTERS = 3;

interface Message {
  compose(): string;
  /** Whether to interrupt a turn that is in the way. */
  urgent: boolean;
  pasted: string | null;
  /** Something else has had the screen since the paste, and may have swallowed it. */
  covered: boolean;
  enters: number;
  pressedAt: number;
}

/** Types one message: a paste into an empty input box, then Enter once the box shows that paste and nothing else. */
export class Typist {
  #message: Message | null = null;
  #warm = false;

  constructor(private readonly pane: Pane) {}

  get busy(): boolean {
    return this.#message !== null;
  }

  /** Whether the agent may have been given the message. */
  get submitted(): boolean {
    return (this.#message?.enters ?? 0) > 0;
  }

  /** `compose` is called at the moment of the paste. */
  take(compose: () => string, urgent = false): void {
    this.#message = { compose, urgent, pasted: null, covered: false, enters: 0, pressedAt: performance.now() };
  }

  /** A turn has started, with the message if that was submitted. */
  turnStarted(): void {
    this.#warm = true;
    if (this.submitted) this.#message = null;
  }

  async step(look: Look, stillMs: number): Promise<void> {
    const message = this.#message;
    if (!message) return;
    const mayPress = performance.now() - message.pressedAt >= AGAIN_MS;
    if (look.is === "draft") {
      const ours = message.pasted !== null && showsPaste(look.text, message.pasted);
      if (!ours || stillMs < PASTE_MS || (message.enters > 0 && !mayPress) || message.enters >= ENTERS) return;
      message.enters++;
      await this.#press(message, "enter");
    } else if (message.enters > 0) {
      // It has left the box. Whether it arrived is for the transcript to say, and it is never pasted again.
      if (look.is === "ready" && stillMs >= 10 * AGAIN_MS) this.#message = null;
    } else if (look.is === "busy") {
      if (message.urgent && mayPress) await this.#press(message, "esc");
    } else if (look.is !== "ready") {
      message.covered = message.pasted !== null;
    } else if (message.pasted === null ? this.#warm || stillMs >= COLD_MS : message.covered && stillMs >= AGAIN_MS) {
      message.pasted ??= message.compose();
      message.covered = false;
      // The space closes any completion list that the last word would open, which would take the Enter.
      await this.pane.type(`${message.pasted} `, []);
    } else if (message.pasted !== null && stillMs >= 10 * AGAIN_MS) {
      // Someone has cleared it. The keeper reports that it did not arrive.
      this.#message = null;
    }
  }

  #press(message: Message, key: string): Promise<void> {
    message.pressedAt = performance.now();
    return this.pane.press([key]);
  }
}
