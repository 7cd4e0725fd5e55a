import type { Subprocess } from "bun";
import type { Env } from "../base/paths";
import { describeExit, endProcess } from "../base/process";
import { lastLines } from "../base/text";
import type { Pane } from "../hosts/types";
import type { Request } from "../store/types";
import { newRequest, type RequestFields } from "./requests";
import { plainLines, showsPaste } from "./screen";
import type { Launch, Listener, Readiness, TurnEnd } from "./types";

/** What a screen shows. Only `ready` is ever typed at, so a screen that herd does not know is safe. */
export type Look =
  /** `settling` is on its way to something else, and needs nobody. */
  | { is: "ready" | "unknown" | "settling" }
  | { is: "busy"; draft?: boolean }
  | { is: "draft"; text: string }
  /** `request` is what the dialog asks, if that can be read. */
  | { is: "dialog"; request: RequestFields };

export interface TabOptions {
  argv: string[];
  env?: Env;
  /** Whether the kind announces each turn. One that then ends with no notice was interrupted. */
  announcesTurns(): boolean;
  /** `stillMs` is how long this screen, read as ANSI, has not changed. */
  look(screen: string, stillMs: number): Look | Promise<Look>;
}

/** A turn that gave no notice of its end has ended when the screen is idle and unchanged for this long. */
const STILL_MS = 3000;
/** A dialog counts, and a request that a hook announced stops counting, when the screen has said so for this long. */
const SURE_MS = 400;
const UNSENT_MS = 1500;

/** An agent in the keeper's own terminal. The screen tells it all that it must know; a kind adds precision. */
export class Tab {
  readonly #child: Subprocess;
  #inTurn = false;
  #wasUsable = false;
  #screen = "";
  #changedAt = performance.now();
  #lookedAt = performance.now();
  #look: Look = { is: "unknown" };
  #lookSince = performance.now();
  /** Requests that the kind announced, and the one read off the screen when there are none. */
  #announced: Request[] = [];
  #announcedAt = 0;
  #shown: Request | null = null;
  #typed: { text: string; at: number } | null = null;
  /** A prompt that herd's interruption put back in the input box. */
  #retracted: string | null = null;

  constructor(
    launch: Launch,
    private readonly pane: Pane,
    private readonly listener: Listener,
    private readonly options: TabOptions,
  ) {
    // With HERDR_ENV, a restarted herdr would reopen the conversation with no keeper and none of its flags.
    const env = { ...(options.env ?? launch.env), HERDR_ENV: undefined };
    this.#child = Bun.spawn(options.argv, { cwd: launch.cwd, env, stdio: ["inherit", "inherit", "inherit"] });
    this.#child.exited.then(async () => listener.exited(describeExit(this.#child), await this.#lastWords()));
  }

  get inTurn(): boolean {
    return this.#inTurn;
  }

  /** How long the screen had not changed, at the last look. */
  get stillMs(): number {
    return this.#lookedAt - this.#changedAt;
  }

  turnStarted(prompt: string | null): void {
    this.#inTurn = true;
    this.#wasUsable = true;
    this.#typed = null;
    this.#retracted = null;
    this.#changedAt = performance.now();
    this.#publish(this.#announced, null);
    this.listener.turnStarted(prompt);
  }

  turnEnded(end: TurnEnd): string | null {
    this.#publish([], null);
    const reminder = this.listener.turnEnded(end);
    this.#inTurn = reminder !== null;
    this.#changedAt = performance.now();
    return reminder;
  }

  announce(request: Request): void {
    this.#announcedAt = performance.now();
    this.#publish([...this.#announced, request], null);
  }

  withdraw(request: Request): void {
    // Its dialog takes a moment to go, and must not be taken for a new one.
    this.#lookSince = performance.now();
    this.#publish(
      this.#announced.filter((open) => open !== request),
      this.#shown?.id === request.id ? null : this.#shown,
    );
  }

  async look(): Promise<Look> {
    const screen = await this.pane.read("ansi");
    const now = performance.now();
    if (Bun.stripANSI(screen) !== Bun.stripANSI(this.#screen)) this.#changedAt = now;
    this.#screen = screen;
    this.#lookedAt = now;
    const look = await this.options.look(screen, now - this.#changedAt);
    if (look.is !== this.#look.is) this.#lookSince = now;
    this.#look = look;
    return look;
  }

  async readiness(): Promise<Readiness> {
    const look = await this.look();
    if (this.#announced.length > 0 || look.is === "dialog") return "dialog";
    if (this.#inTurn || look.is === "settling") return "busy";
    // Until it has been usable, such a screen is shown as a start-up screen.
    if (look.is === "unknown") return this.#wasUsable && this.stillMs >= STILL_MS ? "unknown" : "busy";
    return look.is === "draft" && look.text === this.#retracted ? "ready" : look.is;
  }

  /** Types a message with `type`, by default as a paste and Enter. */
  async send(text: string, type = (all: string): Promise<void> => this.pane.type(all, ["enter"])): Promise<void> {
    this.#typed = { text, at: performance.now() };
    await type(this.#look.is === "draft" ? `\n\n${text}` : text);
  }

  /** Presses Esc. An agent that had not begun to reply may put the prompt back, and the next message then joins it. */
  async interrupt(): Promise<void> {
    let look = await this.look();
    if (look.is !== "busy") return;
    const hadDraft = look.draft;
    await this.pane.press(["esc"]);
    for (let tries = 0; tries < 20 && (look.is === "busy" || performance.now() - this.#changedAt < 150); tries++) {
      await Bun.sleep(100);
      look = await this.look();
    }
    if (look.is === "busy") return;
    if (look.is === "draft" && !hadDraft) this.#retracted = look.text;
    if (this.#inTurn) this.turnEnded({ interrupted: true });
  }

  async poll(): Promise<void> {
    const look = await this.look();
    const now = performance.now();
    const sure = now - this.#lookSince >= SURE_MS;
    const still = now - this.#changedAt >= STILL_MS;
    const usable = look.is === "ready" || look.is === "draft" || look.is === "busy";
    if (usable) {
      // A person who answers in the tab leaves no other trace until the tool has run.
      this.#publish(sure && now - this.#announcedAt >= 2 * SURE_MS ? [] : this.#announced, null);
      this.#wasUsable ||= still;
    }
    if (look.is === "settling" || (look.is === "unknown" && !still)) this.#publish(this.#announced, null);
    if (look.is === "dialog" && sure) this.#show(look.request);
    if (look.is === "unknown" && still && !this.#wasUsable && this.#text() !== "") {
      this.#show({ type: "dialog", summary: "a start-up screen" });
    }
    const announces = this.options.announcesTurns();
    if (look.is === "busy" && sure && !this.#inTurn && !announces) this.turnStarted(null);
    if (usable && look.is !== "busy" && still && this.#inTurn) this.turnEnded({ interrupted: announces });
    if (look.is === "draft") await this.#submitIfOurs(look.text);
  }

  stop(): Promise<void> {
    return endProcess(this.#child);
  }

  /** Enter is sometimes swallowed with the paste. It is pressed once more, and only on herd's own text. */
  async #submitIfOurs(draft: string): Promise<void> {
    const typed = this.#typed;
    if (!typed || performance.now() - typed.at < UNSENT_MS) return;
    if (!showsPaste(draft, typed.text)) return;
    this.#typed = null;
    await this.pane.press(["enter"]);
  }

  #show(fields: RequestFields): void {
    if (this.#announced.length > 0) return;
    const same = this.#shown?.summary === fields.summary && this.#shown.detail === (fields.detail ?? null);
    if (!same) this.#publish([], newRequest(fields));
    else if (this.#shown?.type === "dialog") this.listener.requests([this.#shown], this.#text());
  }

  #publish(announced: Request[], shown: Request | null): void {
    if (shown === this.#shown && Bun.deepEquals(announced, this.#announced)) return;
    this.#announced = announced;
    this.#shown = shown;
    // A request that herd could read says more than the screen, which cuts a long command short.
    this.listener.requests(shown ? [shown] : announced, shown?.type === "dialog" ? this.#text() : null);
  }

  #text(): string {
    return lastLines(plainLines(this.#screen).join("\n"), 60);
  }

  async #lastWords(): Promise<string> {
    // herdr may not have read the agent's last output yet.
    await Bun.sleep(50);
    return this.pane.read("text").catch(() => "");
  }
}
