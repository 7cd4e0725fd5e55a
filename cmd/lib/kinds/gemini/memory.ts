import type { Note } from "../journal";
import { withSystemText } from "../message";
import { followTranscript } from "../transcript";
import type { Launch } from "../types";
import { notes } from "./transcript";

const LOST = "Message from herd: you were interrupted, and have lost this message. You may have done a part of it.";

/**
 * Gemini drops a prompt from its conversation when the reply fails or is interrupted, with all that it did since.
 * "Carry on" would then mean nothing to it, so the prompt goes again in front of the next message.
 */
export class Memory {
  readonly #prompts = new Set<string>();
  #last: { text: string; id: string | null } | null = null;

  constructor(private readonly launch: Launch) {
    if (launch.transcript) for (const note of followTranscript(launch.transcript, notes)()) this.noted(note);
  }

  /** Gemini cannot resume a conversation that has nothing left in it. */
  get isEmpty(): boolean {
    return this.#prompts.size === 0;
  }

  noted(note: Note): void {
    if (note.type === "forgot") for (const id of note.ids) this.#prompts.delete(id);
    if (note.type !== "prompt" || !note.id) return;
    this.#prompts.add(note.id);
    if (this.#last) this.#last.id ??= note.id;
  }

  /** The whole of what to send for `message`. */
  compose(message: string): string {
    const last = this.#last;
    const lost = last?.id && !this.#prompts.has(last.id) && !message.startsWith("Task from herd");
    const text = lost ? `${last.text.startsWith(LOST) ? "" : `${LOST}\n\n`}${last.text}\n\n---\n\n${message}` : message;
    this.#last = { text, id: null };
    return this.isEmpty ? withSystemText(this.launch.system, text) : text;
  }
}
