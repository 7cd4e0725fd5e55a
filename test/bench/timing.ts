import { existsSync, readFileSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import type { World } from "../support/world.ts";

export interface Row {
  name: string;
  herdMs: number;
  baseline?: string;
  baselineMs?: number;
  /** The most that herd may take, as a multiple of the baseline. */
  goal?: number;
  note?: string;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median of each way, over rounds in which they take turns. The first round only warms the caches. */
export async function race(rounds: number, ways: Record<string, ((round: number) => Promise<number>) | undefined>) {
  const times: Record<string, number[]> = {};
  for (let round = 0; round <= rounds; round++) {
    for (const [name, way] of Object.entries(ways)) {
      const ms = await way?.(round);
      if (ms !== undefined && round > 0) times[name] = [...(times[name] ?? []), ms];
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs a command with its output thrown away, and returns its time. */
export async function cost(w: World, argv: string[], codes = [0]) {
  const start = performance.now();
  const child = Bun.spawn(argv, { cwd: w.repo, env: w.env, stdio: ["ignore", "ignore", "pipe"] });
  const code = await child.exited;
  const ms = performance.now() - start;
  if (!codes.includes(code)) throw new Error(`${argv.join(" ")} exited with ${code}: ${await child.stderr.text()}`);
  return { ms };
}

/** With its peak memory too, where there is GNU time. A child's own figure starts at the size of this process. */
export async function costWithMemory(w: World, argv: string[]) {
  if (process.platform !== "linux" || !existsSync("/usr/bin/time")) return cost(w, argv);
  const file = join(w.home, "peak");
  const { ms } = await cost(w, ["/usr/bin/time", "--format=%M", `--output=${file}`, ...argv]);
  return { ms, mb: Number(readFileSync(file, "utf8")) / 1024 };
}

/** "About ten times" the cost, for ten times the input. */
export const LINEAR = 12;

/** When the file appears. */
export function appearance(path: string): Promise<number> {
  const { promise, resolve } = Promise.withResolvers<number>();
  const look = () => existsSync(path) && resolve(performance.now());
  const watcher = watch(dirname(path), look);
  look();
  return promise.finally(() => watcher.close());
}
