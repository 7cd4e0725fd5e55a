import { join } from "node:path";
import { stdoutOf } from "../support/run.ts";
import type { Pty } from "../support/terminal.ts";
import { type World, world } from "../support/world.ts";
import type { Row } from "./timing.ts";

const RUNS = 7;
const LIMIT_MS = 30_000;
const SPAWN = join(import.meta.dir, "../../cmd/lib/workers/spawn.ts");

/** `herd top` in an 80x24 pseudo-terminal with 1,000 workers, against the same with 100. Medians. */
export async function measure(): Promise<Row[]> {
  await using w = await world({ config: "cap = 1" });
  await w.herd("spawn", "-k", "shell", "holder", ".", "sleep 600");
  await queue(w, 1, 100);
  const few = await timings(w, 100);
  await queue(w, 100, 1000);
  return Object.entries(await timings(w, 1000)).map(([what, herdMs]) => ({
    name: `top, 1,000 workers: ${what}`,
    herdMs,
    baseline: "100 workers",
    baselineMs: few[what],
  }));
}

/** In one process, as a thousand commands would take longer than all the rest. */
async function queue(w: World, from: number, to: number): Promise<void> {
  const script = `import { spawn } from ${JSON.stringify(SPAWN)};
    for (let n = ${from}; n < ${to}; n++) await spawn({ name: "batch/w" + n, kind: "shell", task: "echo " + n });`;
  stdoutOf(await w.run(["bun", "-e", script]), ["bun"]);
}

async function timings(w: World, count: number): Promise<Record<string, number>> {
  const samples: { what: string; ms: number }[] = [];

  async function time(what: string, act: () => Pty, text: string): Promise<Pty> {
    const started = performance.now();
    const top = act();
    while (!top.screen().includes(text)) {
      if (performance.now() - started > LIMIT_MS) throw new Error(`top never showed ${text}:\n${top.screen()}`);
      await Bun.sleep(1);
    }
    samples.push({ what, ms: performance.now() - started });
    return top;
  }

  for (let run = 0; run < RUNS; run++) {
    const top = await time("first frame", () => w.terminal(["herd", "top"], { cols: 80, rows: 24 }), `1 of ${count}`);
    const typing = (keys: string) => () => {
      top.type(keys);
      return top;
    };
    await time("jump to the end", typing("G"), `${count} of ${count}`);
    await time("move a row", typing("k"), `${count - 1} of ${count}`);
    await time("filter", typing("/holder\r"), "> holder");
    // Long enough for top to be at rest, as it is when a change comes out of the blue.
    await Bun.sleep(300);
    await w.herd("spawn", "-k", "shell", "holder-2", ".", "true");
    await time("show a new worker", () => top, "holder-2");
    top.type("q");
    await top.exited;
    await w.herd("rm", "holder-2", "--force");
  }
  const median = (times: { ms: number }[]): number => times.map(({ ms }) => ms).sort((a, b) => a - b)[RUNS >> 1] ?? 0;
  return Object.fromEntries([...Map.groupBy(samples, ({ what }) => what)].map(([what, each]) => [what, median(each)]));
}
