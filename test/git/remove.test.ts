import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { until } from "../support/world.ts";
import { gitWorld } from "./support.ts";

const commit = (name: string) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;

test("rm refuses dirty files, untracked files and lone commits with the list, and --force saves them all", async () => {
  await using w = await gitWorld();
  const task = `${commit("first")}; git switch -q --detach HEAD~; ${commit("second")}; echo x > README.md; echo y > new`;
  const { cwd } = await w.work("a", task);
  await w.work("clean", "true");
  const refused = await w.herd("rm", "*");
  expect(refused.code).toBe(7);
  for (const line of [/commit \w+ first/, /commit \w+ second/, /uncommitted README.md/, /uncommitted new/])
    expect(refused.stderr).toMatch(line);
  expect(await w.worktrees()).toBe(2);

  w.put(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n", 0o755);
  const [, restore = ""] = (await w.herd("rm", "*", "--force")).stdout.match(/Get it back with: (.*)/) ?? [];
  expect([w.has(cwd), await w.worktrees(), await w.branches()]).toEqual([false, 0, ["main"]]);
  await w.git("gc", "-q", "--prune=now");
  expect((await w.run(["sh", "-c", restore], { cwd: "/" })).code).toBe(0);
  const [, saved = ""] = await w.branches();
  expect(await w.git("show", `${saved}:README.md`, `${saved}:new`, `${saved}:second`, `${saved}^2:first`)).toBe(
    "x\ny\nsecond\nfirst",
  );
});

test("a worktree that git cannot read is refused, and even --force leaves its files", async () => {
  await using w = await gitWorld();
  const { cwd } = await w.work("a", 'touch work; echo junk > "$(git rev-parse --git-dir)/index"');
  const { code, stderr } = await w.herd("rm", "a");
  expect([code, stderr]).toEqual([7, expect.stringContaining("cannot be read")]);
  expect(await w.json("rm", "a", "--force")).toMatchObject([{ saved: { ref: null, path: cwd } }]);
  expect(w.has(`${cwd}/work`)).toBe(true);
});

test("commits that another branch has can go, but another worker's branch does not count", async () => {
  await using w = await gitWorld();
  await w.work("a", commit("a"));
  await w.work("b", "true", "--after", "a");
  expect((await w.herd("rm", "a")).code).toBe(7);
  await w.git("branch", "mine", "herd/a");
  expect((await w.herd("rm", "a", "b")).code).toBe(0);
  expect(await w.branches()).toEqual(["main", "mine"]);
});

test("spawning over a namesake with unlanded work exits 7, and over one without takes its branch", async () => {
  await using w = await gitWorld();
  const { cwd } = await w.work("a", "touch work", "--gc", "immediate");
  for (const flags of [[], ["--worktree"]]) {
    const { code, stderr } = await w.herd("spawn", "-k", "shell", ...flags, "a", ".", "true");
    expect([code, stderr]).toEqual([7, expect.stringMatching(/uncommitted work.*such as a-2/s)]);
  }
  await w.again("a", "rm work");
  expect((await w.work("a", "true")).worktree.branch).toBe("herd/a");
  expect([w.has(cwd), await w.worktrees()]).toEqual([false, 1]);
});

test("gc and retention remove a worktree with no work, and never one with some", async () => {
  await using w = await gitWorld();
  const held = await w.work("held", "touch work", "--gc", "immediate");
  const idle = await w.work("idle", "true", "--gc", "immediate");
  await until(async () => (await w.json("ls")).length === 0);
  w.put("../.config/herd/config.toml", 'retention = "1ms"\n');
  await until(async () => {
    using store = new Database(`${w.home}/.local/state/herd/herd.db`);
    store.run("PRAGMA busy_timeout = 5000; DELETE FROM records WHERE space = 'sweep'");
    await w.herd("spawn", "-k", "shell", "--gc", "immediate", "--wait", "sweeper", ".", "true");
    return (await w.herd("ls", "idle")).code === 6;
  });
  expect([w.has(idle.cwd), w.has(`${held.cwd}/work`)]).toEqual([false, true]);
  expect((await w.herd("merge", "held")).code).toBe(0);
});
