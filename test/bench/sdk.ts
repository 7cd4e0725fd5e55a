import { join } from "node:path";
import { cronWorld } from "../loops/crontab.ts";
import { put, writeFlow } from "../sdk/flow.ts";
import { stdoutOf } from "../support/run.ts";
import { bash, say, until, type World, world } from "../support/world.ts";
import { cost, LINEAR, type Row, race } from "./timing.ts";

type Times = Record<string, number>;

const CALLS = join(import.meta.dir, "sdk-calls.ts");
const ROUNDS = 5;

const PARTS: [unit: string, small: number, times: (size: number) => Promise<Times>][] = [
  ["workers", 50, (size) => callsIn(world(), "headless", size)],
  ["worktrees", 2, (size) => callsIn(world(), "worktrees", size)],
  ["tabs", 2, (size) => callsIn(world({ herdr: true }), "inTabs", size)],
  ["requests", 2, agentCalls],
  ["loops", 5, (size) => callsIn(cronWorld(), "loops", size)],
  ["tasks", 20, runCommands],
  ["files in the folder", 100, scaffoldCommand],
  ["loops and runs", 10, loopCommands],
];

/**
 * Each row has a large input, and as its baseline herd itself on a tenth of it. So a ratio of 10 is linear growth.
 * An SDK call is timed once, for all its workers together. A command's time is a median, but for the first `herd run`.
 * Workers are shell commands unless a row says otherwise, and `crontab` is the tests' stand-in, which takes 10 ms a write.
 */
export async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [unit, size, times] of PARTS) {
    const [small, large] = [await times(size), await times(size * 10)];
    for (const [name, herdMs] of Object.entries(large)) {
      const sized = `${name}: ${(size * 10).toLocaleString("en")} ${unit}`;
      rows.push({ name: sized, herdMs, baseline: "a tenth", baselineMs: small[name], goal: LINEAR });
    }
  }
  return rows;
}

async function calls(w: World, ...args: string[]): Promise<Times> {
  const argv = ["herd", "run", CALLS, ...args];
  const times: Times = JSON.parse(stdoutOf(await w.run(argv), argv));
  return Object.fromEntries(Object.entries(times).map(([name, ms]) => [`SDK ${name}`, ms]));
}

async function callsIn(made: Promise<World>, part: string, size: number) {
  await using w = await made;
  return await calls(w, part, String(size));
}

async function agentCalls(size: number) {
  await using w = await world();
  const requests = Array.from({ length: size }, (_, i) => bash(`node -e 'console.log(${i})'`));
  const asks = w.model.script(...requests, say("STATUS: done"));
  const numbers = w.model.script(say(JSON.stringify(Array(size * 1000).fill(7))));
  return await calls(w, "agent", String(size), asks, numbers);
}

const herdMs = async (w: World, ...args: string[]) => (await cost(w, ["herd", ...args])).ms;

async function runCommands(size: number) {
  await using w = await world();
  writeFlow(w, `for (let i = 0; i < ${size}; i++) sh("w/" + i, "true", { gc: "immediate" }); await herd.wait();`);
  const first = await herdMs(w, "run", "flow.ts");
  put(w, "empty.ts", 'import "herd-toolkit";');
  const again = await race(ROUNDS, {
    "herd run --resume, all finished": () => herdMs(w, "run", "--resume", "flow.ts"),
    "herd run of an empty workflow, after": () => herdMs(w, "run", "empty.ts"),
  });
  return { "herd run": first, ...again };
}

async function scaffoldCommand(size: number) {
  await using w = await world();
  for (let round = 0; round <= ROUNDS; round++) for (let i = 0; i < size; i++) put(w, `flow${round}/${i}.ts`);
  return await race(ROUNDS, { "herd scaffold": (round) => herdMs(w, "scaffold", `flow${round}`) });
}

/** The store has `size` loops, one of which has run `size` times and prints `size` thousand lines. */
async function loopCommands(size: number) {
  await using w = await cronWorld();
  writeFlow(
    w,
    `for (let i = 0; i < ${size}; i++) {
      await herd.loop.create({ name: "l" + i, schedule: "0 2 * * *", argv: ["seq", "${size * 1000}"] });
      await herd.loop.run("l0");
    }`,
  );
  await herdMs(w, "run", "flow.ts");
  const loop = (verb: string, ...args: string[]) => herdMs(w, "loop", verb, ...args);
  return await race(ROUNDS, {
    "herd loop create": () => loop("create", "new", "@daily", "--", "sleep", "600"),
    "herd loop ls": () => loop("ls"),
    "herd loop ls <name> --all": () => loop("ls", "l0", "--all"),
    "herd loop run": () => loop("run", "l0"),
    "herd loop logs": () => loop("logs", "l0"),
    async "herd loop stop"() {
      const running = w.start(["herd", "loop", "run", "new"]);
      await until(async () => (await w.loop("ls", "new"))[0]?.state === "running");
      const ms = await loop("stop", "new");
      await running.result;
      return ms;
    },
    "herd loop pause": () => loop("pause", "new"),
    "herd loop resume": () => loop("resume", "new"),
    "herd loop rm": () => loop("rm", "new"),
  });
}
