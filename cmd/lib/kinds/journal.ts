import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { watchFile } from "../base/watch";
import type { RequestFields } from "./requests";
import { squeeze } from "./screen";
import { followTranscript } from "./transcript";
import type { Entry, Launch, Listener, TurnEnd } from "./types";

/** What a transcript says, to a reader that also steers by it. */
export type Note =
  | (Entry & { id?: string })
  | { type: "session"; id: string }
  /** A tool call that has no result yet, and so may be what a dialog asks about. */
  | { type: "call"; id: string; request: RequestFields }
  | { type: "called"; id: string }
  /** Unless `final`, this is how the turn ends if nothing follows. */
  | { type: "end"; end: TurnEnd; final: boolean }
  /** The agent has dropped these messages from its conversation. */
  | { type: "forgot"; ids: string[] };

export interface Format {
  notes(record: unknown, seen: Set<string>): Note[];
  /** Where a new conversation's transcript would be. */
  folders(launch: Launch): string[];
}

export function isEntry(note: Note): note is Entry {
  return ["prompt", "response", "tool", "result", "usage"].includes(note.type);
}

export function transcriptsIn(folders: string[]): string[] {
  return folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".jsonl"));
}

/** Finds and follows a conversation's transcript. Entries go to the listener, each after `noted` has had it. */
export class Journal {
  #read: () => Iterable<Note> = () => [];
  #watch: Disposable | undefined;
  #sought: string | null = null;
  /** Transcripts that are known to be someone else's. */
  #others: Set<string>;

  constructor(
    private readonly launch: Launch,
    private readonly listener: Listener,
    private readonly format: Format,
    private readonly noted: (note: Note, flush: () => void) => void = () => {},
  ) {
    this.#others = new Set(launch.pane ? transcriptsIn(format.folders(launch)) : []);
  }

  /** Follows a transcript from its present end. */
  resume(path: string): void {
    this.follow(path);
    for (const _ of this.#read());
  }

  follow(path: string): void {
    this.#others.add(path);
    this.#read = followTranscript(path, this.format.notes);
    this.#watch?.[Symbol.dispose]();
    this.#watch = watchFile(path, () => {
      try {
        this.catchUp();
      } catch {
        // The keeper's next step meets the same fault, and logs it.
      }
    });
  }

  /**
   * An agent in a tab does not say which conversation it has, and a person can start another there. So until this
   * message turns up, a new transcript that opens with it is taken to be the one.
   */
  expect(message: string): void {
    this.#sought = squeeze(message);
  }

  catchUp(): void {
    this.#pass();
    if (this.#sought !== null && this.#search(this.#sought)) this.#pass();
  }

  #pass(): void {
    let entries: Entry[] = [];
    const flush = (): void => {
      const batch = entries;
      entries = [];
      this.listener.entries(batch);
    };
    for (const note of this.#read()) {
      if (note.type === "prompt") this.#sought = null;
      this.noted(note, flush);
      if (isEntry(note)) entries.push(note);
    }
    flush();
  }

  #search(sought: string): boolean {
    for (const path of transcriptsIn(this.format.folders(this.launch))) {
      if (this.#others.has(path)) continue;
      let session: string | null = null;
      for (const note of followTranscript(path, this.format.notes)()) {
        if (note.type === "session") session ??= note.id;
        if (note.type !== "prompt") continue;
        this.#others.add(path);
        if (session === null || !squeeze(note.text).includes(sought)) break;
        this.listener.session(session, path);
        this.follow(path);
        return true;
      }
    }
    return false;
  }
}

/** Two workers can be given the same words at the same moment, and must not be taken for each other. */
export function tagged(message: string, { name, dataDir }: Launch): string {
  return message.includes(dataDir)
    ? message
    : `${message}\n\n(herd worker ${name}, ${crypto.randomUUID().slice(0, 8)})`;
}
