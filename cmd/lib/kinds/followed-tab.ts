import { serial } from "../base/serial";
import type { Pane } from "../hosts/types";
import type { Request } from "../store/types";
import { type Format, Journal, type Note } from "./journal";
import { answerMessage } from "./message";
import { alreadyAnswered, type RequestFields } from "./requests";
import { type Look, Tab } from "./tab";
import type { Agent, Answer, Launch, Listener, Readiness, TurnEnd } from "./types";
import { Typist } from "./typist";

export interface Dialect {
  argv: string[];
  format: Format;
  /** The transcript that the launch continues. */
  transcript: string | null;
  /** The first message, if `argv` holds it. Else `launch.prompt` is typed. */
  given: string | null;
  /** `calls` are the tool calls that await a result. In a `permission` dialog, the key 1 must allow just once. */
  look(screen: string, calls: RequestFields[]): Look;
  /** A dialog that only reports an API error, and the key that ends the turn. */
  failure?(screen: string): { error: NonNullable<TurnEnd["error"]>; key: string } | null;
  /** What to paste for a message. */
  compose(text: string): string;
  noted?(note: Note): void;
}

const TICK_MS = 50;
/** The transcript outranks an idle screen, but not for ever, as its format may change. */
const SILENCE_MS = 60_000;

/** An agent in a tab, with no hooks: its transcript gives the turns, and its screen the dialogs and the input box. */
export class FollowedTab implements Agent {
  readonly #tab: Tab;
  readonly #journal: Journal;
  readonly #typist: Typist;
  readonly #calls = new Map<string, RequestFields>();
  #running = false;
  /** Whether the next prompt in the transcript is the one that the launch gave. */
  #given: boolean;
  #likelyEnd: TurnEnd | null = null;
  #failure: ReturnType<NonNullable<Dialect["failure"]>> = null;
  #error: TurnEnd["error"];
  readonly #alone = serial();
  #ticking = false;

  constructor(
    private readonly launch: Launch,
    private readonly pane: Pane,
    listener: Listener,
    private readonly dialect: Dialect,
  ) {
    this.#typist = new Typist(pane);
    this.#journal = new Journal(launch, listener, dialect.format, (note, flush) => this.#noted(note, flush));
    if (dialect.transcript) this.#journal.resume(dialect.transcript);
    this.#given = dialect.given !== null;
    this.#tab = new Tab(launch, pane, listener, {
      argv: dialect.argv,
      announcesTurns: () => true,
      look: (screen, stillMs) => this.#look(screen, stillMs),
    });
    if (dialect.given !== null) this.#journal.expect(dialect.given);
    else if (launch.prompt !== null) this.#say(launch.prompt);
  }

  readiness(): Promise<Readiness> {
    return this.#alone(async () => {
      const readiness = await this.#tab.readiness();
      return this.#typist.busy && readiness !== "dialog" ? "busy" : readiness;
    });
  }

  async send(text: string): Promise<void> {
    this.#say(text);
  }

  interrupt(): Promise<void> {
    return this.#alone(() => this.#tab.interrupt());
  }

  async poll(): Promise<void> {
    await this.#alone(() => this.#tab.poll());
    this.#tick();
  }

  catchUp(): void {
    this.#journal.catchUp();
  }

  stop(): Promise<void> {
    return this.#tab.stop();
  }

  /** Saying no ends the turn and has no place for a reason, so the reason follows as a message. */
  answer(request: Request, answer: Answer): Promise<void> {
    return this.#alone(async () => {
      const isOpen = async (): Promise<boolean> => {
        const look = await this.#tab.look();
        const shown = look.is === "dialog" ? look.request : null;
        return shown?.summary === request.summary && (shown.detail ?? null) === request.detail;
      };
      if (!(await isOpen())) throw alreadyAnswered(this.launch.name);
      if (answer.decision !== "allow") this.#say(answerMessage(request, answer), true);
      // Not Enter, which would submit or approve whatever came in the dialog's place.
      await this.pane.press([answer.decision === "allow" ? "1" : "esc"]);
      for (let looks = 0; looks < 40 && (await isOpen()); looks++) await Bun.sleep(TICK_MS);
      this.#tab.withdraw(request);
    });
  }

  #say(text: string, urgent = false): void {
    this.#typist.take(() => {
      const message = this.dialect.compose(text);
      this.#journal.expect(message);
      return message;
    }, urgent);
    this.#tick();
  }

  #look(screen: string, stillMs: number): Look {
    this.catchUp();
    const look = this.dialect.look(screen, [...this.#calls.values()]);
    this.#failure = (look.is === "dialog" && this.#running && this.dialect.failure?.(screen)) || null;
    if (this.#failure) return { is: "settling" };
    if (!this.#running || (look.is !== "ready" && look.is !== "draft")) return look;
    if (this.#likelyEnd) this.#end(this.#likelyEnd);
    else if (stillMs >= SILENCE_MS) this.#end({ interrupted: true });
    return this.#running ? { is: "busy", draft: look.is === "draft" } : look;
  }

  #noted(note: Note, flush: () => void): void {
    this.dialect.noted?.(note);
    if (note.type === "call") this.#calls.set(note.id, note.request);
    if (note.type === "called") this.#calls.delete(note.id);
    if (note.type === "prompt" || note.type === "tool") this.#likelyEnd = null;
    if (note.type === "prompt" || (!this.#running && (note.type === "tool" || note.type === "response"))) {
      flush();
      const fromPerson = note.type === "prompt" && !this.#given && !this.#typist.submitted;
      this.#running = true;
      this.#given = false;
      this.#typist.turnStarted();
      this.#tab.turnStarted(fromPerson ? note.text : null);
    }
    if (note.type !== "end" || !this.#running) return;
    flush();
    this.#likelyEnd = note.end;
    if (note.final) this.#end(note.end);
    else this.#tick();
  }

  #end(end: TurnEnd): void {
    const error = this.#error;
    this.#running = false;
    this.#likelyEnd = null;
    this.#error = undefined;
    this.#calls.clear();
    // With a denial still to be typed, the turn goes on as far as the keeper knows.
    if (this.#typist.busy) return;
    const reminder = this.#tab.turnEnded(error ? { error } : { ...end, remindable: true });
    if (reminder !== null) this.#say(reminder);
  }

  /** Looks more often than the keeper would, for as long as the next thing is likely to be moments away. */
  #tick(): void {
    if (this.#ticking || !(this.#typist.busy || this.#likelyEnd || this.#failure)) return;
    this.#ticking = true;
    setTimeout(async () => {
      const soon = await this.#alone(() => this.#step()).catch(() => false);
      this.#ticking = false;
      if (soon) this.#tick();
    }, TICK_MS);
  }

  async #step(): Promise<boolean> {
    const look = await this.#tab.look();
    const { stillMs } = this.#tab;
    if (this.#failure && stillMs >= 400 && !this.#error) {
      this.#error = this.#failure.error;
      this.#likelyEnd = { error: this.#error };
      await this.pane.press([this.#failure.key]);
    }
    await this.#typist.step(look, stillMs);
    return look.is !== "dialog" && stillMs < 5000;
  }
}
