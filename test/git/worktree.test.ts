import { expect, test } from "bun:test";
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { processes } from "../support/processes.ts";
import { until } from "../support/world.ts";
import { gitWorld, outcomes } from "./support.ts";

const gone = (pid: number) => until(() => !processes().some((each) => each.pid === pid));

test("the base is the caller's unpushed HEAD, and it is told that its edits stay behind", async () => {
  await using w = await gitWorld();
  await w.git("switch", "-qc", "feature");
  await w.commit({ "src/a.txt": "committed\n" });
  w.put("src/a.txt", "edited\n");
  const head = await w.git("rev-parse", "HEAD");

  const spawned = await w.herd("spawn", "-k", "shell", "--worktree", "a", "src", "pwd; cat a.txt");
  expect(spawned.stdout).toMatch(/^a \w+\n$/);
  expect(spawned.stderr).toContain(`herd/a starts from ${head.slice(0, 7)}, to land on feature`);
  expect(spawned.stderr).toContain("Uncommitted changes to 1 file stay behind");
  const { worktree, report, changes } = await w.result("a");
  expect(worktree).toMatchObject({ branch: "herd/a", base: head, target: "feature" });
  expect(worktree.path).not.toStartWith(w.repo);
  expect(report).toBe(`${worktree.path}/src\ncommitted\n`);
  expect(changes).toEqual({ files: 0, added: 0, removed: 0 });
});

test("--base starts from that branch and lands on it, though it is not checked out", async () => {
  await using w = await gitWorld();
  await w.git("branch", "release");
  await w.commit({ later: "x\n" });
  expect((await w.work("a", "ls; echo fix > fix", "--base", "release")).report).toBe("README.md\n");
  expect((await w.herd("merge", "a")).code).toBe(0);
  expect(await w.git("ls-tree", "--name-only", "release")).toBe("README.md\nfix");
  expect(w.has("fix")).toBe(false);
});

test("no repository, no commit, an unknown base and a stray flag are refused, and leave nothing", async () => {
  await using w = await gitWorld();
  await w.git("init", "-q", "../new");
  const cases = [
    [["--worktree", "a", "../tmp"], "is not in a git repository"],
    [["--worktree", "a", "../new"], "has no commit yet"],
    [["--worktree", "--base", "nope", "a", "."], "--base nope is no commit"],
    [["--worktree", "--base=--all", "a", "."], "--base --all is no commit"],
    [["--setup", "true", "a", "."], "Add --worktree"],
  ] as const;
  for (const [words, message] of cases) {
    const { code, stderr } = await w.herd("spawn", "-k", "shell", ...words, "true");
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(await w.json("ls", "--all")).toEqual([]);
  expect(await w.branches()).toEqual(["main"]);
});

test(".worktreeinclude copies only ignored files that match, also when saved with CRLF and a byte-order mark", async () => {
  await using w = await gitWorld();
  await w.commit({
    ".gitignore": ".env*\nlocal/\nbig\n",
    ".worktreeinclude": "\ufeff.env*\r\n\r\n!.env.prod\r\nlocal/\r\nnotes\r\nkey\r\n",
  });
  for (const file of [".env.prod", "local/deep/a b", "big", "notes", "key"]) w.put(file, "x");
  w.put(".env", "secret", 0o600);
  symlinkSync("../.env", join(w.repo, "local/link"));
  // Ignored here but not in the base, so a copy would be landed.
  w.put(".gitignore", `${w.text(".gitignore")}key\n`);

  const { worktree, changes } = await w.work("a", "true");
  expect(readdirSync(worktree.path).sort()).toEqual([
    ".env",
    ".git",
    ".gitignore",
    ".worktreeinclude",
    "README.md",
    "local",
  ]);
  expect(w.text(`${worktree.path}/local/deep/a b`)).toBe("x");
  expect(statSync(`${worktree.path}/.env`).mode & 0o777).toBe(0o600);
  expect(readlinkSync(`${worktree.path}/local/link`)).toBe("../.env");
  expect(changes.files).toBe(0);
});

test("a set-up that fails fails the task with its output, and resume runs it again", async () => {
  await using w = await gitWorld();
  const failed = await w.work("a", "echo ran", "--setup", "echo installing; test -e ~/online");
  expect(failed).toMatchObject({ state: "failed", report: null });
  expect(failed.detail).toMatch(/set-up failed.*installing\n\(It exited with code 1/s);
  w.put("../online", "");
  await w.herd("resume", "a");
  expect(await w.result("a")).toMatchObject({ state: "done", report: "ran\n" });
});

test("a kill and a timeout each stop a set-up, and the task never runs", async () => {
  await using w = await gitWorld();
  const setup = w.hold("setup");
  await w.begin("a", "touch ~/ran", "--setup", setup.command);
  const pid = await setup.reached();
  await w.herd("kill", "a");
  await gone(pid);
  expect((await w.result("a")).reason).toBe("killed");
  expect((await w.work("b", "touch ~/ran", "--setup", setup.command, "--timeout", "1s")).reason).toBe("timeout");
  await gone(await setup.reached());
  expect(w.has("../ran")).toBe(false);
});

test("a project's set-up and check come from config.toml, and flags replace them", async () => {
  await using w = await gitWorld({ config: '[projects."~/proj"]\nsetup = "echo hi > made"\ncheck = "test -e made"\n' });
  expect(await w.work("a", "cat made")).toMatchObject({ report: "hi\n", check: { passed: true } });
  expect((await w.work("b", "true", "--setup", "")).reason).toBe("check");
  expect(await w.work("c", "true", "--check", "")).toMatchObject({ state: "done", check: null });
});

test.each([[[]], [["--squash"]]])("a worker after another starts from its result, and both land %p", async (flags) => {
  await using w = await gitWorld();
  const first = w.hold("first");
  await w.begin("a", `${first.command}; echo one > README.md`);
  await w.begin("b", "cat README.md; echo two > README.md; touch b", "--after", "a");
  first.open();
  expect(await w.result("b")).toMatchObject({ report: "one\n", changes: { files: 2, added: 1, removed: 1 } });
  await w.commit({ other: "x\n" });
  expect(outcomes(await w.json("merge", "*", ...flags))).toEqual({ a: "landed", b: "landed" });
  expect(w.text("README.md")).toBe("two\n");
});

test("a worker in another's worktree waits for its set-up, and keeps it from being merged or removed", async () => {
  await using w = await gitWorld();
  const [setup, review] = [w.hold("setup"), w.hold("review")];
  await w.begin("a", "true", "--setup", `${setup.command}; echo ready > made`);
  await w.herd("spawn", "-k", "shell", "review", "@a", `cat made; ${review.command}`);
  setup.open();
  await Promise.all([w.result("a"), review.reached()]);
  expect((await w.herd("merge", "a")).stdout).toContain("review is at work in its worktree");
  expect((await w.herd("rm", "a")).code).toBe(7);
  review.open();
  expect((await w.result("review")).report).toBe("ready\n");
  expect((await w.herd("merge", "a")).code).toBe(0);
  expect(await w.json("ls")).toEqual([]);
});

test("spawning into a checkout where another worker is busy gives a hint", async () => {
  await using w = await gitWorld();
  const spawn = (...words: string[]) => w.herd("spawn", "-k", "shell", ...words, ".", w.hold("busy").command);
  expect((await spawn("a")).stderr).not.toContain("same checkout");
  expect((await spawn("b")).stderr).toContain("a is at work in the same checkout");
  expect((await spawn("--worktree", "c")).stderr).not.toContain("same checkout");
});

test("a caller in a worktree of its own, on a path with spaces, gets the work on its own branch", async () => {
  await using w = await gitWorld();
  await w.git("clone", "-q", ".", "../my repo");
  await w.git("-C", "../my repo", "worktree", "add", "-q", "../side $(tree)", "-b", "side");
  const env = { HERD_HOME: join(w.home, "state dir") };
  const run = (...words: string[]) => w.run(["herd", ...words], { cwd: "../side $(tree)", env });
  await run("spawn", "-k", "shell", "--worktree", "--wait", "--check", "test -e 'a b'", "a", ".", "echo x > 'a b'");
  expect((await run("merge", "a")).stdout).toContain("landed on side");
  expect([w.has("../side $(tree)/a b"), w.has("../my repo/a b")]).toEqual([true, false]);
});

test("a worker's own workers get branches beside its own, and land in it or where it did", async () => {
  await using w = await gitWorld();
  const child = (name: string) => `herd spawn -k shell --worktree --wait ${name} . 'touch ${name}'`;
  expect((await w.work("a", `${child("x")} && ${child("y")} && herd merge x && test -e x`)).state).toBe("done");
  expect(outcomes(await w.json("merge", "**"))).toEqual({ a: "landed", "a/y": "landed" });
  expect(await w.git("ls-files")).toBe("README.md\nx\ny");
  expect(await w.branches()).toEqual(["main"]);
});

test("a branch of the same name that is the user's is left alone", async () => {
  await using w = await gitWorld();
  await w.git("branch", "herd/a");
  const before = await w.git("rev-parse", "herd/a");
  expect((await w.work("a", "touch new")).worktree.branch).toStartWith("herd/a.");
  await w.herd("merge", "a");
  expect([await w.branches(), await w.git("rev-parse", "herd/a")]).toEqual([["herd/a", "main"], before]);
});

test("send and resume give a landed worker a new worktree, from where its branch now is", async () => {
  await using w = await gitWorld({ herdr: true });
  await w.commit({ "src/keep": "" });
  await w.work("a", "echo 1 > n", "-C", "src");
  await w.herd("merge", "a");
  expect((await w.result("a")).worktree).toBeNull();
  await w.commit({ "src/later": "later\n" });
  expect((await w.again("a", "cat n later; echo 2 > n")).report).toBe("1\nlater\n");
  await w.herd("merge", "a");
  expect(w.text("src/n")).toBe("2\n");
  const [{ cwd }] = await w.json("resume", "a");
  await until(() => w.text(`${cwd}/n`) === "2\n");
});

test("a worktree deleted by hand still lands its commits, with its check", async () => {
  await using w = await gitWorld();
  const commit = (name: string) => `touch ${name}; git add .; git commit -qm ${name}`;
  const pruned = await w.work("a", commit("a"), "--check", "test -e a");
  rmSync(pruned.cwd, { recursive: true });
  await w.git("worktree", "prune");
  rmSync((await w.work("b", commit("b"))).cwd, { recursive: true });
  expect((await w.herd("rm", "b")).stderr).toMatch(/commit \w+ b/);
  expect((await w.herd("diff", "b", "--stat")).stdout).toContain("1 file changed");
  expect(outcomes(await w.json("merge", "*"))).toEqual({ a: "landed", b: "landed" });
  expect([await w.git("ls-files"), await w.worktrees()]).toEqual(["README.md\na\nb", 0]);
});

test("a worker whose worktree is deleted under it is lost, and resume makes the worktree again", async () => {
  await using w = await gitWorld();
  const busy = w.hold("busy");
  const { cwd } = await w.begin(
    "a",
    `test -e kept && exec ls; touch kept; git add .; git commit -qm kept; ${busy.command}`,
  );
  await busy.reached();
  rmSync(cwd, { recursive: true });
  expect(await w.result("a")).toMatchObject({
    reason: "lost",
    detail: expect.stringContaining("worktree was deleted"),
  });
  await w.herd("resume", "a");
  expect(await w.result("a")).toMatchObject({ state: "done", report: "README.md\nkept\n" });
});

test("the caller's environment reaches the set-up but not the store, and its GIT_DIR reaches nothing", async () => {
  await using w = await gitWorld();
  const env = { TOKEN: "hunter2hunter2", GIT_DIR: join(w.repo, ".git"), GIT_INDEX_FILE: join(w.repo, ".git/index") };
  const flags = ["-k", "shell", "--worktree", "--wait", "--setup", 'test -n "$TOKEN"', "--check", 'test -n "$TOKEN"'];
  await w.run(["herd", "spawn", ...flags, "a", ".", "touch a; git add a; git commit -qm a"], { env });
  expect(await w.git("log", "--format=%s")).toBe("Start");
  expect((await w.run(["herd", "merge", "a", "--keep"], { env })).code).toBe(0);
  const state = join(w.home, ".local/state/herd");
  const files = readdirSync(state).filter((file) => file.startsWith("herd.db"));
  expect(files.length).toBeGreaterThan(0);
  for (const file of files) expect(readFileSync(join(state, file)).includes(env.TOKEN)).toBe(false);
});

test("a worker after another starts from that task's result, and not from what a follow-up has made of it", async () => {
  await using w = await gitWorld();
  const [first, second, gate] = ["first", "second", "gate"].map(w.hold);
  await w.begin("a", `echo good > file; ${first.command}`);
  await w.herd("spawn", "-k", "shell", "gate", ".", gate.command);
  await w.begin("b", "cat file", "--after", "a,gate");
  await w.herd("send", "a", `echo half > file; ${second.command}`);
  first.open();
  await second.reached();
  gate.open();
  expect((await w.result("b")).report).toBe("good\n");
});
