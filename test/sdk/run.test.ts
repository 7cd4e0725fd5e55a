import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { until, world } from "../support/world.ts";
import { put, untilFile, writeFlow } from "./flow.ts";

const ROOT = join(import.meta.dir, "../..");

test("a workflow imports its neighbours and packages, and gets nothing from .env or bunfig.toml", async () => {
  await using w = await world();
  symlinkSync(join(ROOT, "node_modules"), join(w.repo, "node_modules"));
  put(w, ".env", "LEAK=1\n");
  put(w, "bunfig.toml", 'preload = ["./preload.ts"]\n');
  put(w, "preload.ts", 'console.log("preloaded")');
  put(w, "tsconfig.json", "{ broken");
  put(w, "lib/near.ts", 'import { herd } from "herd-toolkit"; export const args = herd.context().args;');
  writeFlow(
    w,
    `import { args } from "./lib/near"; import { z } from "zod"; import { split } from "shlex";
    async function main() {
      await Bun.sleep(30);
      out([args, process.argv.slice(2), z.string().parse("z"), split("a b"), process.env.LEAK]);
      process.exitCode = 9;
    }
    if (import.meta.main) main();`,
  );
  const { code, stdout, stderr } = await w.herd("run", "flow.ts", "a b", "--", "--json", "-h");
  const args = ["a b", "--json", "-h"];
  expect([code, stderr, JSON.parse(stdout)]).toEqual([9, "", [args, args, "z", ["a", "b"], null]]);
});

test("a folder's broken package.json does not disturb other commands", async () => {
  await using w = await world();
  put(w, "package.json", "{ broken");
  expect(await w.herd("ls", "--json")).toEqual({ code: 0, stdout: "[]\n", stderr: "" });
});

test("a workflow's own error is shown as its own, and one of herd's sets the exit code", async () => {
  await using w = await world();
  const cases: [body: string, code: number, text: string][] = [
    [`throw new Error("mine")`, 1, "flow.ts:5"],
    [`setTimeout(() => { throw new Error("later") })`, 1, "later"],
    ["const = 1", 1, "flow.ts"],
    [`import "not-installed"`, 1, "not-installed"],
    [`herd.wait("nobody")`, 6, "There is no worker named nobody."],
  ];
  for (const [body, code, text] of cases) {
    writeFlow(w, body);
    const result = await w.herd("run", "flow.ts");
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(text) });
    expect(result.stderr).not.toMatch(/hit a bug|--resume/);
  }
  const codes = [[], ["gone.ts"], ["README.md"], ["."], ["--resume"], ["--resume", "--restart"]];
  expect(await Promise.all(codes.map(async (args) => (await w.herd("run", ...args)).code))).toEqual([2, 6, 2, 2, 6, 2]);
});

test("a resume reuses results, running workers and follow-ups, and redoes only what was cut short", async () => {
  await using w = await world();
  writeFlow(
    w,
    `await herd.scope("s-{rand}", async () => {
      const reports = [];
      for (const round of [1, 2]) {
        await sh("same", "echo round >> ran; grep -c round ran; exit 1");
        reports.push((await herd.wait("same"))[0].report.trim());
      }
      const talker = await sh("talk-{rand}", "echo spawn >> ran");
      await talker.send("echo send >> ran");
      await talker.wait();
      await (await sh("loser", "sleep 600")).kill();
      await sh("running", "echo running >> ran; ${untilFile("go")}");
      await sh("/cut", "echo cut >> ran; ${untilFile("go")}");
      await sh("last", "echo last >> ran", { after: ["running", "/cut"] });
      console.error("waiting");
      const results = await herd.wait(["loser", "running", "/cut", "last"]);
      out([reports, results.map(({ state }) => state), herd.context()]);
    });`,
  );
  const ran = () => readFileSync(join(w.repo, "ran"), "utf8").trim().split("\n").sort().join(" ");
  const first = w.start(["herd", "run", "flow.ts", "x"]);
  await until(() => first.output.stderr.includes("waiting") && /cut.*running/.test(ran()));
  expect((await w.herd("run", "--resume")).code).toBe(7);
  first.kill("SIGINT");
  expect(await first.result).toMatchObject({ code: 130, stderr: expect.stringContaining("--resume flow.ts x") });

  await w.herd("kill", "cut");
  await w.herd("wait", "--timeout", "0");
  expect(await w.herd("run", "flow.ts", "x")).toMatchObject({ code: 7, stderr: expect.stringContaining("--restart") });
  put(w, "go");
  const [reports, states, context] = JSON.parse((await w.herd("run", "--resume")).stdout);
  expect([reports, states]).toEqual([
    ["1", "2"],
    ["failed", "done", "done", "done"],
  ]);
  expect(context).toMatchObject({ resumed: true, args: ["x"] });
  expect(ran()).toBe("cut cut last round round running send spawn");
});

test("a resume redoes a call whose task was edited, and what comes after it", async () => {
  await using w = await world();
  const body = (word: string, timeout: string) =>
    `await sh("a", "echo a >> ran", { timeout: "${timeout}" }); await herd.wait("a");
    await sh("b", "echo ${word} >> ran"); await sh("c", "echo c >> ran", { after: ["b"] }); await herd.wait();`;
  writeFlow(w, body("old", "1m"));
  await w.herd("run", "flow.ts");
  writeFlow(w, body("new", "5m"));
  expect((await w.herd("run", "--resume", "flow.ts")).code).toBe(0);
  expect(readFileSync(join(w.repo, "ran"), "utf8")).toBe("a\nold\nc\nnew\nc\n");
});

test("a process that dies just after a spawn is committed does not spawn it again", async () => {
  await using w = await world();
  writeFlow(
    w,
    `const spawning = sh("w-{rand}", "echo ran >> ran");
    if (!herd.context().resumed) {
      const { Database } = require("bun:sqlite");
      const workers = new Database(process.env.HOME + "/.local/state/herd/herd.db").query("SELECT 1 FROM workers");
      while (!workers.get()) await null;
      process.kill(process.pid, "SIGKILL");
    }
    await (await spawning).wait();`,
  );
  expect((await w.herd("run", "flow.ts")).code).toBe(137);
  expect((await w.herd("run", "--resume")).code).toBe(0);
  expect(await w.json("ls", "--all")).toHaveLength(1);
  expect(readFileSync(join(w.repo, "ran"), "utf8")).toBe("ran\n");
});

test("a workflow ends while its workers are still open", async () => {
  await using w = await world();
  writeFlow(w, `await sh("w", "sleep 600");`);
  expect((await w.herd("run", "flow.ts")).code).toBe(0);
  expect(await w.json("ls")).toMatchObject([{ name: "w", open: true }]);
});

test("--restart stops what a broken run left going, and starts afresh", async () => {
  await using w = await world();
  writeFlow(
    w,
    `const again = await Bun.file("again").exists();
    const h = await sh("w", again ? "touch fresh" : "sleep 600");
    if (!again) throw new Error("crash");
    await h.wait();`,
  );
  expect((await w.herd("run", "flow.ts")).code).toBe(1);
  put(w, "again");
  expect((await w.herd("run", "--restart", "flow.ts")).code).toBe(0);
  expect(existsSync(join(w.repo, "fresh"))).toBe(true);
  expect(await w.json("ls", "--all")).toMatchObject([{ reason: "killed", unread: false }, { state: "done" }]);
});
