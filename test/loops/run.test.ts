import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { put, untilFile } from "../sdk/flow.ts";
import { until } from "../support/world.ts";
import { cronWorld } from "./crontab.ts";

type World = Awaited<ReturnType<typeof cronWorld>>;

const create = (w: World, script: string, ...flags: string[]) =>
  w.loop("create", "n", "@daily", ...flags, "--", "sh", "-c", script);
const states = async (w: World) => (await w.loop("ls", "n")).map(({ state }) => state).reverse();
const pidIn = (w: World, file: string) => until(() => readFileSync(join(w.repo, file), "utf8").trim());
const untilGone = (w: World, pid: string) =>
  until(async () => !/^\s*[^Z\s]/.test((await w.run(["ps", "-o", "stat=", "-p", pid])).stdout));

async function startRun(w: World, count: number) {
  const run = w.start(["herd", "loop", "run", "n"]);
  await until(async () => (await states(w)).length === count);
  return { run };
}

test("a run lasts until its workers end, and their results go to its log and not to the project", async () => {
  await using w = await cronWorld();
  await create(w, `herd-spawn -k shell w . '${untilFile("go")}; echo the report; exit 1' > /dev/null 2>&1`);
  const { run } = await startRun(w, 1);
  await until(async () => (await w.json("ls", "n/1/w"))[0].state === "working");
  expect([await states(w), await w.json("wait")]).toEqual([["running"], []]);
  expect((await w.herd("loop", "rm", "n")).code).toBe(7);
  const follow = w.start(["herd", "loop", "logs", "n", "--follow"]);
  put(w, "go");
  const log = expect.stringMatching(/== n\/1\/w: failed[\s\S]*│ the report/);
  expect(await run.result).toEqual({ code: 5, stdout: log, stderr: "n/1 failed: n/1/w failed.\n" });
  expect([(await follow.result).stdout, await w.json("wait")]).toEqual([log, []]);
  expect((await w.herd("loop", "ls")).stdout).toMatch(/n +0 0 \* \* \* +\w{3} 20.* failed, \d+s ago/);
});

test("stop ends a run's processes and workers, wherever they are named, and no others", async () => {
  await using w = await cronWorld();
  await w.herd("spawn", "-k", "shell", "other", ".", "sleep 600");
  await create(w, "for n in w /far; do herd-spawn -k shell $n . 'sleep 600'; done; sleep 600 & echo $! > pid; wait");
  const { run } = await startRun(w, 1);
  const pid = await pidIn(w, "pid");
  expect(await w.loop("stop", "n")).toMatchObject([{ state: "stopped" }]);
  await untilGone(w, pid);
  expect((await w.json("ls", "--all")).map(({ reason }) => reason)).toEqual([null, "killed", "killed"]);
  expect((await run.result).code).toBe(5);
});

test("a time-out ends a run and its workers", async () => {
  await using w = await cronWorld();
  await create(w, "herd-spawn -k shell w . 'sleep 600'; sleep 600", "--timeout", "1s");
  expect((await w.herd("loop", "run", "n")).code).toBe(3);
  expect([await states(w), await w.json("ls")]).toEqual([["timeout"], []]);
});

test("past --max-concurrency a run is skipped; one whose process is killed is lost, and frees its place", async () => {
  await using w = await cronWorld();
  await create(w, 'echo $$ > "pid$(basename "$HERD_SCOPE")"; sleep 600', "--max-concurrency", "2");
  const [first, second] = [await startRun(w, 1), await startRun(w, 2)];
  expect((await w.herd("loop", "run", "n")).code).toBe(7);
  const pid = await pidIn(w, "pid1");
  await pidIn(w, "pid2");
  first.run.kill("SIGKILL");
  second.run.kill("SIGINT");
  await untilGone(w, pid);
  expect((await second.run.result).code).toBe(130);
  expect(await states(w)).toEqual(["lost", "stopped", "skipped"]);
});

test("with --overlap queue, runs take turns in order, and a queued one can be stopped", async () => {
  await using w = await cronWorld();
  await create(w, `echo "$HERD_SCOPE" >> order; ${untilFile("go")}; echo end >> order`, "--overlap", "queue");
  const runs = [await startRun(w, 1), await startRun(w, 2), await startRun(w, 3), await startRun(w, 4)];
  await w.loop("stop", "n", "--run", "3");
  expect(await states(w)).toEqual(["running", "queued", "stopped", "queued"]);
  put(w, "go");
  await Promise.all(runs.map(({ run }) => run.result));
  expect(readFileSync(join(w.repo, "order"), "utf8")).toBe("n/1\nend\nn/2\nend\nn/4\nend\n");
});

test("a run whose folder has gone fails, and says why", async () => {
  await using w = await cronWorld();
  mkdirSync(join(w.repo, "sub"));
  await w.run(["herd", "loop", "create", "n", "@daily", "--", "true"], { cwd: "sub" });
  rmSync(join(w.repo, "sub"), { recursive: true });
  expect(await w.loop("run", "n")).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("sub does not exist"),
  });
});

test("old runs and their logs fall under retention, and numbers are never used again", async () => {
  await using w = await cronWorld({ config: 'retention = "1ms"' });
  await create(w, "exit 4");
  const { logPath } = await w.loop("run", "n");
  await until(async () => (await states(w)).length === 0);
  expect(existsSync(logPath)).toBe(false);
  expect(await w.loop("ls")).toMatchObject([{ last: { state: "failed", exitCode: 4 } }]);
  await w.loop("rm", "n");
  await create(w, "true");
  expect(await w.loop("run", "n")).toMatchObject({ scope: "n/2", state: "done" });
});

test("under cron, a worker gets a tab if herdr's default server is running", async () => {
  await using w = await cronWorld({ herdr: true });
  await w.loop("create", "n", "@daily", "--", "herd-spawn", "-k", "shell", "w", ".", "true");
  expect(await w.fire("n")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await w.json("ls", "/n/1/**", "--all")).toMatchObject([{ name: "n/1/w", host: "herdr", state: "done" }]);
});
