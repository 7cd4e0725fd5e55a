import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { until, world } from "../support/world.ts";

const HELD = "until [ -e go ]; do sleep 0.05; done; echo finished";

async function herdOf(names: string[]) {
  const w = await world({ config: "cap = 1" });
  for (const name of names) await w.herd("spawn", "-k", "shell", name, ".", HELD);
  return Object.assign(w, { release: () => writeFileSync(join(w.repo, "go"), "") });
}

test("on a terminal a wait shows a line for each worker, and leaves only the reports behind", async () => {
  await using w = await herdOf(["one", "two"]);
  const terminal = w.terminal(["herd-wait"], { cols: 50, env: { NO_COLOR: "1" } });
  await until(() => /^. one +working .*\n +two +queued +Waiting for a free slot.\n$/.test(terminal.screen()));
  expect(terminal.screen({ ansi: true })).not.toContain("\x1b");
  w.release();
  expect(await terminal.exited).toBe(0);
  await until(() => terminal.screen().includes("== two"));
  expect(terminal.screen()).toMatch(/^== one: done.*\n│ finished\n\n== two: done.*\n│ finished\n$/);
});

test("more workers than rows are counted, and the running one stays in view", async () => {
  await using w = await herdOf(["a", "b", "c", "d"]);
  const terminal = w.terminal(["herd-wait", "d", "c", "b", "a"], { rows: 5 });
  await until(() => /^. a +working.*\n.*queued.*\n {2}1 working, 3 queued\n$/.test(terminal.screen()), terminal.screen);
});

test("a wait that is piped, or in the background, draws nothing", async () => {
  await using w = await herdOf(["one"]);
  const job = w.terminal(["sh", "-mc", "herd-wait one --timeout 600ms & wait"]);
  const drawn = new Set<string>();
  const watch = setInterval(() => drawn.add(job.screen()), 20);
  const piped = await w.herd("wait", "one", "--timeout", "600ms");
  await job.exited;
  clearInterval(watch);
  expect(piped.stderr).toBe("Timed out. Not finished: one (working)\n");
  expect([...drawn].join("")).not.toMatch(/one +working/);
});

test("ask shows its worker on stderr while its answer goes down the pipe", async () => {
  await using w = await herdOf([]);
  const terminal = w.terminal(["sh", "-c", `herd ask -k shell '${HELD}' | tr a-z A-Z`]);
  await until(() => /ask-\w+ +working/.test(terminal.screen()));
  w.release();
  await until(() => terminal.screen() === "FINISHED\n", terminal.screen);
});
