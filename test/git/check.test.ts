import { expect, test } from "bun:test";
import { processes } from "../support/processes.ts";
import { say, until, write } from "../support/world.ts";
import { gitWorld } from "./support.ts";

const CHECK = 'grep -qx 42 answer || { echo "expected 42, got $(cat answer)"; exit 1; }';

test("a Claude worker whose first attempt fails the check gets its output and fixes it, and the head sees one result", async () => {
  await using w = await gitWorld({ herdr: true });
  let told = "";
  const answer = (text: string) => async () => write(`${(await w.json("ls", "fix"))[0].cwd}/answer`, text);
  const report = (text: string) => write(`${w.reportDir}/fix.md`, `${text}\nSTATUS: done\n`);
  const mark = w.model.script(
    answer("41\n"),
    report("First try."),
    say("Done."),
    (request) => {
      told = request.lastText;
      return answer("42\n");
    },
    say("Fixed.\nSTATUS: done"),
  );
  await w.herd("spawn", "--worktree", "--check", CHECK, "fix", ".", `Write the answer. ${mark}`);

  const { code, stdout } = await w.herd("wait");
  expect(stdout).toMatch(
    /^== fix: done.*Fixed.*The check passed, after 2 attempts.*Changed 1 file, \+1 -0 on herd\/fix/s,
  );
  expect([code, stdout.includes("First try")]).toEqual([0, false]);
  expect(told).toContain("expected 42, got 41");
  expect(await w.json("wait")).toEqual([]);

  // It never ran git, as a sandboxed agent cannot.
  expect((await w.herd("merge", "fix")).code).toBe(0);
  expect([w.text("answer"), await w.json("ls")]).toEqual(["42\n", []]);

  const more = w.model.script(answer("42\nmore\n"), say("Added.\nSTATUS: done"));
  await w.herd("send", "fix", `Add a line. ${more}`);
  expect(await w.result("fix")).toMatchObject({ state: "done", changes: { files: 1, added: 1, removed: 0 } });
});

test("without a worktree, a worker that uses up its attempts fails with the check's output", async () => {
  await using w = await gitWorld();
  const mark = w.model.script(say("Sure.\nSTATUS: done"), say("Quite sure.\nSTATUS: done"));
  const check = "echo run >> runs; echo still broken; exit 3";
  const { code, stdout } = await w.herd("spawn", "--wait", "--check", check, "--attempts", "2", "a", ".", mark);
  expect(stdout).toMatch(/failed \(check\).*The check failed, after 2 attempts.*│ still broken.*code 3/s);
  expect([code, w.text("runs")]).toEqual([5, "run\nrun\n"]);
});

test("a check leaves no process behind, whether it passes, times out or is killed", async () => {
  await using w = await gitWorld();
  const leaves = (name: string) => `sleep 600 & echo $! > ~/${name}`;
  await w.begin("passes", "true", "--check", leaves("passes"));
  await w.begin("slow", "true", "--check", `${leaves("slow")}; wait`, "--timeout", "3s");
  await w.begin("killed", "true", "--check", `${leaves("killed")}; wait`);
  await until(() => w.text("../killed"));
  await w.herd("kill", "killed");
  expect((await w.json("wait", "*")).map(({ reason }: { reason: string }) => reason)).toEqual([
    null,
    "timeout",
    "killed",
  ]);
  const pids = ["passes", "slow", "killed"]
    .filter((name) => w.has(`../${name}`))
    .map((name) => Number(w.text(`../${name}`)));
  await until(() => !processes().some(({ pid }) => pids.includes(pid)));
});

test("a task that reports failure is not checked", async () => {
  await using w = await gitWorld();
  const result = await w.work("a", "exit 1", "--check", "touch ~/ran");
  expect([result.reason, result.check.attempts, w.has("../ran")]).toEqual(["reported", 0, false]);
});
