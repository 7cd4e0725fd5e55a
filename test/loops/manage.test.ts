import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { flow } from "../sdk/flow.ts";
import { cronWorld } from "./crontab.ts";

const USERS = "MAILTO=me\r\n\n# caf\xe9 herd-loop: mine\n0 1 * * * echo 5% \n";

test("a loop has one marked line, and the user's own lines stay as they were, byte for byte", async () => {
  await using w = await cronWorld();
  w.setTable(USERS);
  const { stdout } = await w.herd("loop", "create", "nightly", "0 2 * * mon-fri", "--", "echo", "private");
  expect(stdout).toMatch(/^nightly runs next at:\n( {2}\w{3} \d{4}-\d\d-\d\d \d\d:\d\d\n){3}$/);
  const table = w.table();
  expect(table).toStartWith(USERS);
  expect(table.slice(USERS.length)).toMatch(
    /^0 2 \* \* 1-5 .* loop run nightly --scheduled # herd-loop:\w+:nightly\n$/,
  );
  expect(table).not.toContain("private");

  expect(await w.loop("pause", "nightly")).toMatchObject({ state: "paused", next: [] });
  expect(w.table()).toBe(USERS);
  await w.fire("nightly", table);
  expect(await w.loop("ls", "nightly")).toEqual([]);
  await w.loop("resume", "nightly");
  await w.loop("resume", "nightly");
  expect(w.table()).toBe(table);
  await w.loop("rm", "nightly");
  expect([w.table(), await w.loop("ls")]).toEqual([USERS, []]);
});

test("creates that race, from two stores, lose no line, and one name has one winner", async () => {
  await using w = await cronWorld();
  w.setTable("CRON_TZ=Japan\n0 1 * * * mine");
  const create = (name: string, env = {}) => w.run(["herd", "loop", "create", name, "@daily", "--", "true"], { env });
  const other = { HERD_HOME: join(w.home, "other") };
  const results = await Promise.all(
    [..."abcc"].map((name) => create(name)).concat(create("a", other), create("b", other)),
  );
  expect(results.map(({ code }) => code).sort()).toEqual([0, 0, 0, 0, 0, 7]);
  await w.loop("rm", "a");
  expect(w.table()).toMatch(/^(0 0 .*\n){4}CRON_TZ=Japan\n0 1 \* \* \* mine\n$/);
});

test("a crontab that cannot be read or written is left alone, and so is the loop", async () => {
  await using w = await cronWorld();
  await w.loop("create", "old", "@daily", "--", "true");
  const table = w.table();
  for (const fault of ["fail-read", "fail-write"]) {
    writeFileSync(join(w.home, fault), "crontab: Permission denied");
    for (const args of [
      ["create", "new", "@daily", "--", "true"],
      ["rm", "old"],
      ["pause", "old"],
    ])
      expect(await w.herd("loop", ...args)).toMatchObject({
        code: 8,
        stderr: expect.stringContaining("Permission denied"),
      });
    rmSync(join(w.home, fault));
  }
  expect([w.table(), await w.loop("ls")]).toMatchObject([table, [{ name: "old", state: "scheduled" }]]);
  w.setTable(`# ${table}`);
  expect(await w.loop("ls")).toMatchObject([{ state: "unscheduled" }]);
});

test("cron's line runs the exact argv, in the loop's folder and with its PATH, from a store with an odd path", async () => {
  await using w = await cronWorld();
  const tools = join(w.home, "tools");
  mkdirSync(tools);
  writeFileSync(join(tools, "show"), '#!/bin/sh\nprintf "[%s]" "$PWD" "$HERD_SCOPE" "$TOKEN" "$@"', { mode: 0o755 });
  Object.assign(w.env, {
    HERD_HOME: join(w.home, "it's 100% é $(id)"),
    PATH: `${w.env.PATH}:${tools}`,
    TOKEN: "secret",
  });
  await w.loop("create", "odd", "@hourly", "--", "show", "50% $(id)", "a\nb", "--json");
  expect(await w.fire("odd")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await w.herd("loop", "logs", "odd")).stdout).toBe(`[${w.repo}][odd/1][][50% $(id)][a\nb][--json]`);
});

test("with no cron, create says so, and gives a command that works for another scheduler", async () => {
  await using w = await cronWorld();
  rmSync(join(w.bin, "crontab"));
  w.env.PATH = w.bin;
  const { code, stderr } = await w.herd("loop", "create", "n", "@daily", "--", "/bin/echo", "hi");
  expect([code, stderr]).toEqual([0, expect.stringContaining("no crontab program")]);
  await w.run(["/bin/sh", "-c", stderr.split("\n")[1] ?? ""]);
  expect(await w.loop("ls")).toMatchObject([{ state: "unscheduled", last: { state: "done" } }]);
});

test("bad input is refused, with nothing recorded", async () => {
  await using w = await cronWorld();
  const lines = [
    ["n", "0 0 30 2 *", "--", "true"],
    ["n", "every day", "--", "true"],
    ["n", "@daily"],
    ["n", "--", "true"],
    ["n", "@daily", "--once-at", "1h", "--", "true"],
    ["a/b", "@daily", "--", "true"],
    ["n", "@daily", "--max-concurrency", "0", "--", "true"],
    ["n", "@daily", "--timeout", "0", "--", "true"],
    ["n", "@daily", "--", "echo hi"],
  ];
  const results = await Promise.all(lines.map((args) => w.herd("loop", "create", ...args)));
  expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 2, 2, 2, 2, 2, 6]);
  for (const verb of ["ls", "logs", "run", "stop", "pause", "resume", "rm"])
    expect((await w.herd("loop", verb, "n")).code).toBe(6);
  const [worker] = await w.json("spawn", "-k", "shell", "--wait", "w", ".", "herd loop create n @daily -- true");
  expect(worker.report).toContain("may only look at loops");
  expect([w.table(), await w.loop("ls")]).toEqual(["", []]);
});

test("a loop for one time runs once, not in another year, and takes its line away", async () => {
  await using w = await cronWorld();
  for (const name of ["once", "missed"]) await w.loop("create", name, "--once-at", "400d", "--", "true");
  const table = w.table();
  await w.fire("once");
  expect([w.table(), await w.loop("ls", "once")]).toEqual([table, []]);

  using store = new Database(join(w.home, ".local/state/herd/herd.db"));
  const setTime = store.query(
    "UPDATE records SET doc = json_set(doc, '$.onceAt', ?) WHERE space = 'loops' AND key = ?",
  );
  setTime.run(Date.now(), "once");
  setTime.run(Date.now() - 86_400_000, "missed");
  for (const name of ["once", "once", "missed"]) await w.fire(name, table);
  expect(w.table()).toBe("");
  expect(await w.loop("ls")).toMatchObject([
    { name: "missed", state: "missed", last: null },
    { name: "once", state: "finished", last: { run: 1, state: "done" } },
  ]);
});

test("the SDK has the loop calls, and a workflow knows its run", async () => {
  await using w = await cronWorld();
  const seen = await flow(
    w,
    `const { loop, scope } = herd.context();
    if (loop) out([loop, scope, (await (await sh("w", "true")).wait()).name]);
    else {
      const { next } = await herd.loop.create({ name: "n", schedule: "@daily", argv: ["herd", "run", "flow.ts"] });
      const states = [(await herd.loop.pause("n")).state, (await herd.loop.run("n")).state, (await herd.loop.resume("n")).state];
      const log = JSON.parse(await herd.loop.logs("n"));
      const counts = [next, await herd.loop.runs("n"), await herd.loop.stop("n")].map(({ length }) => length);
      await herd.loop.rm("n");
      out([states, log, counts, await herd.loop.ls()]);
    }`,
  );
  expect(seen).toEqual([["paused", "done", "scheduled"], [{ name: "n", run: 1 }, "n/1", "n/1/w"], [3, 1, 0], []]);
});

test("a shell is offered the loops' names, but not for a new loop", async () => {
  await using w = await cronWorld();
  await w.loop("create", "nightly", "0 2 * * *", "--", "true");
  const offered = async (verb: string) => (await w.herd("completions", "offer", "--", `herd loop ${verb} n`)).stdout;
  for (const verb of ["ls", "logs", "run", "stop", "pause", "resume", "rm"]) {
    expect(await offered(verb)).toBe("nightly\t0 2 * * *\n");
  }
  expect((await offered("create")).trim()).toBe("");
});
