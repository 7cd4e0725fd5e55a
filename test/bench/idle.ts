import { existsSync, readdirSync, readFileSync } from "node:fs";
import * as t from "../e2e/workers.ts";
import { argvOf, pidsMentioning } from "../support/processes.ts";
import { say, world } from "../support/world.ts";
import type { Row } from "./timing.ts";

const WORKERS = 25;
const WATCH_MS = 30_000;

const proc = (path: string) => readFileSync(`/proc/${path}`, "utf8");
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const cpuMs = (pid: number) =>
  sum(
    readdirSync(`/proc/${pid}/task`).map(
      (thread) => Number.parseInt(proc(`${pid}/task/${thread}/schedstat`), 10) / 1e6,
    ),
  );
const pssMb = (pid: number) => Number(/^Pss:\s+(\d+)/m.exec(proc(`${pid}/smaps_rollup`))?.[1]) / 1024;

/** What herd's own processes cost while nothing happens. Linux only. */
export async function measure(): Promise<Row[]> {
  if (!existsSync("/proc/self/smaps_rollup")) return [];
  await using w = await world({ herdr: true });
  for (let index = 1; index < WORKERS; index++)
    await t.spawn(w, `idle-${index}`, w.model.script(say("STATUS: done")), "--wait");
  await t.shell(w, "awaited", "sleep 999");
  w.start(["herd-wait"]);
  await Bun.sleep(WATCH_MS);

  const ours = (pid: number) => /^herd(-wait)?$/.test(argvOf(pid)[0].split("/").at(-1));
  const pids = pidsMentioning(w.home).filter(ours);
  const before = sum(pids.map(cpuMs));
  await Bun.sleep(WATCH_MS);
  const herdMs = sum(pids.map(cpuMs)) - before;
  const note = `${pids.length} processes, the largest ${Math.max(...pids.map(pssMb)).toFixed(1)} MB PSS; goal under 10`;
  return [
    {
      name: `CPU of ${WORKERS} idle workers and a waiter`,
      herdMs,
      baseline: "the clock",
      baselineMs: WATCH_MS,
      goal: 0.01,
      note,
    },
  ];
}
