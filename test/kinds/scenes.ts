import { expect } from "bun:test";
import { join } from "node:path";
import type { Json } from "../support/model/steps.ts";
import { say, until, world, write } from "../support/world.ts";

/** Agents take an Enter that comes hard on other keys for a part of a paste. */
const ENTER_MS = 500;

/** A world with one worker named `w`, and short ways to drive it. */
export async function scene(kind: string, host: "tab" | "headless", config = "") {
  const w = await world({ herdr: host === "tab", config: `retry_pause = "0.1s"\n${config}` });
  const view = async () => (await w.json("ls", "--all", "/w"))[0];
  const story = async () => JSON.stringify(await view(), null, 1) + (await w.herd("logs", "w", "--screen")).stdout;

  async function succeed(...args: string[]) {
    const result = await w.herd(...args);
    expect(result, `herd ${args.join(" ")}: ${result.stderr}`).toMatchObject({ code: 0 });
    return result.stdout;
  }

  return {
    ...w,
    view,
    succeed,
    spawn: (task: string, ...flags: string[]) => spawnIn(".", task, ...flags),
    spawnIn,
    /** The steps by which this kind reports `text`. */
    report(text: string) {
      const report = `${text}\nSTATUS: done\n`;
      return kind === "gemini" ? [say(report)] : [write(join(w.reportDir, "w.md"), report), say(`said ${text}`)];
    },
    /** Waits for the worker, and checks how it stands. */
    async outcome(expected: Json) {
      const [result] = await w.json("wait", "/w", "--timeout", "45");
      if (result.state !== expected.state) console.error(await story());
      expect(result).toMatchObject(expected);
      return result;
    },
    reaches: (check: (now: Json) => unknown) => until(async () => check(await view()), story),
    shows: (pattern: RegExp) => until(async () => pattern.test((await w.herd("logs", "w", "--screen")).stdout), story),
    /** Submits what is typed in the worker's tab. */
    async enter() {
      await Bun.sleep(ENTER_MS);
      await w.api("pane.send_keys", { pane_id: (await view()).pane.paneId, keys: ["enter"] });
    },
    /** Types in the worker's tab, as a person would. */
    async type(text: string) {
      await w.api("pane.send_text", { pane_id: (await view()).pane.paneId, text });
    },
  };

  function spawnIn(cwd: string, task: string, ...flags: string[]) {
    return succeed("spawn", "-k", kind, ...(host === "headless" ? ["--headless"] : []), ...flags, "w", cwd, task);
  }
}

export const done = (text: string) => ({ state: "done", report: expect.stringContaining(text) });

/** How many of the messages that the model was shown hold `text`. */
export const timesIn = ({ texts }: { texts: string[] }, text: string) =>
  texts.filter((each) => each.includes(text)).length;
