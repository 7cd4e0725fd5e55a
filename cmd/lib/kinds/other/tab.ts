import type { Env } from "../../base/paths";
import { sizeOf } from "../../base/tail";
import type { Pane } from "../../hosts/types";
import { commandOf } from "../child";
import { withLaunchVariables } from "../launch-variables";
import { fitMessage, withSystemText } from "../message";
import { squeeze } from "../screen";
import { type Look, Tab } from "../tab";
import type { Agent, Launch, Listener, Readiness } from "../types";
import { dialogOf, footWords, isWorking, linesOf, showsDialog } from "./screen";

const READY_MS = 900;
/** herdr needs this long to find an agent and to judge its screen. */
const DETECT_MS = 4500;
/** herdr can go on saying "blocked" for a moment after a dialog has been answered. */
const STATUS_LAG_MS = 3000;
/** For an agent that gives no sign of working, a turn with no report has ended after this much silence. */
const SILENCE_MS = 15_000;

/** Any agent in a tab, known by herdr's status, its screen and its report. */
export class OtherTab implements Agent {
  readonly #tab: Tab;
  readonly #startedAt = performance.now();
  #unsent: string | null;
  /** Set from a message's Enter until its turn is seen. */
  #sent: { screen: string; at: number } | null = null;
  #prompted = false;
  #showedWork = false;
  #workingSince: number | null = null;
  #screen = "";
  /** The words around the input box when the agent came to rest. */
  #resting: string[] | null = null;

  constructor(
    private readonly launch: Launch,
    private readonly pane: Pane,
    listener: Listener,
    variables: Env,
  ) {
    this.#unsent = launch.prompt;
    this.#tab = new Tab(launch, pane, listener, {
      argv: [...commandOf(launch), ...launch.flags.args],
      env: withLaunchVariables(launch.env, variables),
      announcesTurns: () => false,
      look: (screen, stillMs) => this.#look(screen, stillMs),
    });
  }

  async readiness(): Promise<Readiness> {
    const readiness = await this.#tab.readiness();
    return readiness === "ready" && this.#unsent !== null ? "busy" : readiness;
  }

  async send(text: string): Promise<void> {
    this.#unsent = text;
    await this.#deliver(text);
  }

  async poll(): Promise<void> {
    await this.#tab.poll();
    if (this.#unsent !== null && (await this.#tab.readiness()) === "ready") await this.#deliver(this.#unsent);
  }

  interrupt(): Promise<void> {
    return this.#tab.interrupt();
  }

  answer(): Promise<void> {
    return Promise.reject(new Error("its dialogs take only keys"));
  }

  catchUp(): void {}

  stop(): Promise<void> {
    return this.#tab.stop();
  }

  async #deliver(text: string): Promise<void> {
    const { launch, pane } = this;
    const known = (await pane.status()) !== null;
    // A program that herdr does not know may take each line of a paste for a message.
    const whole = withSystemText(this.#prompted ? null : launch.system, text);
    const message = fitMessage(whole, known ? "paste" : "line", launch.dataDir);
    const screen = this.#screen;
    const byHerdr = known && (await pane.canPrompt());
    this.#unsent = null;
    if (byHerdr && !(await pane.prompt(message))) {
      this.#unsent = text;
      return;
    }
    this.#prompted = true;
    this.#showedWork = false;
    if (byHerdr || (await this.#type(message))) this.#sent = { screen, at: performance.now() };
  }

  /** Enter follows only a paste that shows, as a dialog that herd does not know would take it for a yes. */
  async #type(message: string): Promise<boolean> {
    const signs = (screen: string): number => {
      const text = squeeze(screen).replace(/[│┃|]/g, "");
      return text.split(squeeze(message).slice(-12)).length + text.split(/\[(Pasted|paste#)/i).length;
    };
    const before = await this.pane.read("text");
    await this.pane.type(message, []);
    for (let looks = 0; looks < 10; looks++) {
      await Bun.sleep(300);
      const screen = await this.pane.read("text");
      if (screen === before || signs(screen) === signs("")) continue;
      await this.pane.press(["enter"]);
      return true;
    }
    return false;
  }

  async #look(screen: string, stillMs: number): Promise<Look> {
    const lines = linesOf(screen);
    const status = await this.pane.status();
    this.#screen = lines.join("\n");
    this.#workingSince = isWorking(lines) ? (this.#workingSince ?? performance.now()) : null;
    const working = status === "working" || this.#workingSince !== null;
    const justResumed = performance.now() - (this.#workingSince ?? -Infinity) < STATUS_LAG_MS;
    const blocked = (status === "blocked" && !justResumed) || (!working && showsDialog(lines, !this.#prompted));
    const reported = sizeOf(this.launch.reportPath) > 0;
    const sent = this.#sent;
    // The paste alone changes the screen, so a change says less than the rest, and counts later.
    const moved = sent && this.#screen !== sent.screen && performance.now() - sent.at > 1500;
    if (sent && (working || blocked || reported || moved)) {
      this.#sent = null;
      this.#tab.turnStarted(null);
    }
    if (blocked) return { is: "dialog", request: dialogOf(lines) };
    if (this.#tab.inTurn) {
      this.#showedWork ||= working;
      this.#resting = footWords(screen);
      const silent = reported || this.#showedWork || stillMs >= SILENCE_MS;
      return { is: working || !silent ? "busy" : "ready" };
    }
    if (working && this.#unsent === null && this.#prompted) return { is: "busy" };
    const judged = (status !== null && status !== "unknown") || performance.now() - this.#startedAt >= DETECT_MS;
    if (working || !judged || lines.length === 0 || stillMs < READY_MS) return { is: "settling" };
    const resting = this.#resting;
    const typed = resting && !sent ? footWords(screen).filter((word) => !resting.includes(word)) : [];
    return typed.length > 0 ? { is: "draft", text: typed.join(" ") } : { is: "ready" };
  }
}
