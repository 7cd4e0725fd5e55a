import * as t from "../e2e/workers.ts";
import type { World } from "../support/world.ts";

/** All that a user can read back from a store. */
export async function contentsOf(w: World) {
  const events = await t.events(w);
  const reports = events
    .filter(({ event }) => event === "done")
    .map(async ({ id, taskId }) => (await w.herd("logs", id, "--report", "--task", `${taskId}`)).stdout);
  const loop = async (...args: string[]) => JSON.parse((await w.herd("loop", "ls", "--json", ...args)).stdout);
  return {
    workers: await w.json("ls", "--all"),
    events,
    reports: await Promise.all(reports),
    loops: (await loop()).map(({ name, schedule, argv, timeoutMs }) => ({ name, schedule, argv, timeoutMs })),
    runs: await loop("nightly"),
  };
}
