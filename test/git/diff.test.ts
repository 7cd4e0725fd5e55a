import { expect, test } from "bun:test";
import { until } from "../support/world.ts";
import { gitWorld } from "./support.ts";

const TASK = `echo 1 > committed; git add .; git commit -qm c; git mv old new; echo more >> README.md
printf 'a\\nb\\n' > 'un tracked é'; printf '\\0' > binary; echo x > ignored`;

test("a diff has committed, uncommitted and untracked work, and none of what the branch gained since", async () => {
  await using w = await gitWorld();
  await w.commit({ old: "moved\n", ".gitignore": "ignored\n" });
  const { cwd, changes } = await w.work("a", TASK);
  await w.commit({ later: "x\n" });
  const status = await w.git("-C", cwd, "status", "--porcelain");

  const diff = await w.json("diff", "a");
  expect(diff.files).toEqual([
    { path: "README.md", added: 1, removed: 0 },
    { path: "binary", added: null, removed: null },
    { path: "committed", added: 1, removed: 0 },
    { path: "new", added: 0, removed: 0 },
    { path: "un tracked é", added: 2, removed: 0 },
  ]);
  expect([changes, diff.changes]).toEqual(Array(2).fill({ files: 5, added: 4, removed: 0 }));
  expect((await w.herd("diff", "a")).stdout).toBe(diff.patch);
  expect(await w.git("-C", cwd, "status", "--porcelain")).toBe(status);

  await w.git("-C", cwd, "commit", "-qam", "more");
  await w.git("-C", cwd, "merge", "-q", "--no-edit", "main");
  expect((await w.herd("diff", "a", "--stat")).stdout).toContain("5 files changed, 4 insertions(+)");
  await w.herd("merge", "a");
  expect(await w.json("diff", "a", "--stat")).toMatchObject({ landed: true, changes, patch: null });
});

test("an edit of the same size, in the second of the checkout, is seen later too", async () => {
  await using w = await gitWorld();
  await w.work("a", "echo '# PROJ' > README.md");
  const second = Math.floor(Date.now() / 1000);
  await until(() => Date.now() / 1000 > second + 1.1);
  expect((await w.herd("diff", "a")).stdout).toContain("+# PROJ");
});

test("on a terminal the diff goes through git's pager, in colour", async () => {
  await using w = await gitWorld();
  await w.work("a", "echo new > README.md");
  expect(await w.terminal(["herd", "diff", "a"], { env: { GIT_PAGER: "cat > ~/paged" } }).exited).toBe(0);
  expect(w.text("../paged")).toContain("\x1b[31m-# proj");
});

test("a worker with no worktree has no diff and no changes", async () => {
  await using w = await gitWorld();
  await w.herd("spawn", "-k", "shell", "a", ".", "touch a");
  expect(await w.result("a")).toMatchObject({ worktree: null, changes: null });
  expect((await w.herd("diff", "a")).code).toBe(2);
});

test("a file's escape codes never reach the terminal", async () => {
  await using w = await gitWorld();
  await w.work("a", "printf 'seen\\033[8mhidden\\n' > file");
  const terminal = w.terminal(["herd", "diff", "a"], { env: { GIT_PAGER: "cat" } });
  await until(() => terminal.screen().includes("+seen\\u001b[8mhidden"));
  expect(await terminal.exited).toBe(0);
});
