import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { processes } from "../support/processes.ts";
import { bash, say, until } from "../support/world.ts";
import { gitWorld, outcomes } from "./support.ts";

test("of eight workers spawned at once seven land, and the eighth after one send", async () => {
  await using w = await gitWorld();
  const tasks = { w1: "echo one > README.md", w2: "echo two > README.md", w3: "touch 3; git add .; git commit -qm 3" };
  const all = { ...tasks, ...Object.fromEntries([4, 5, 6, 7, 8].map((n) => [`w${n}`, `touch ${n}`])) };
  await Promise.all(Object.entries(all).map(([name, task]) => w.begin(name, task)));
  expect((await w.herd("wait")).code).toBe(0);
  expect([(await w.branches()).length, await w.worktrees()]).toEqual([9, 8]);

  const first = await w.herd("merge", "w*");
  expect(first.code).toBe(7);
  expect(first.stdout.match(/: landed on main/g)).toHaveLength(7);
  const [, loser = ""] = first.stdout.match(/^ {2}Put that right in .*, and then run: herd send (w[12]) true$/m) ?? [];
  expect(await w.git("status", "--porcelain")).toBe("");

  const resolved = await w.again(loser, "grep -c '^<<<<<<<' README.md; echo both > README.md");
  expect(resolved).toMatchObject({ report: "1\n", changes: { files: 1 } });
  expect((await w.herd("merge", "w*")).code).toBe(0);
  expect([w.text("README.md"), await w.git("ls-files")]).toEqual(["both\n", "3\n4\n5\n6\n7\n8\nREADME.md"]);
  expect([await w.branches(), await w.worktrees(), await w.json("ls")]).toEqual([["main"], 0, []]);
});

test("Claude resolves a conflict after the line that merge prints, run as it stands", async () => {
  await using w = await gitWorld();
  const steps = [
    bash("echo mine > README.md"),
    say("STATUS: done"),
    bash("echo both > README.md"),
    say("STATUS: done"),
  ];
  const mark = w.model.script(...steps);
  await w.herd("spawn", "--worktree", "--wait", "a", ".", mark);
  await w.commit({ "README.md": "theirs\n" });

  const line = (await w.herd("merge", "a")).stdout.match(/^ {2}(herd send a .*)$/m)[1];
  expect((await w.run(["sh", "-c", `${line} --wait`])).code).toBe(0);
  expect((await w.model.seen(mark, 3)).lastText).toContain("conflicts in: README.md");
  expect((await w.herd("merge", "a")).code).toBe(0);
  expect(w.text("README.md")).toBe("both\n");
});

test("work whose check was mistyped lands once a follow-up has replaced the check", async () => {
  await using w = await gitWorld();
  await w.work("a", "touch made", "--check", "tset -e made");
  expect(await w.herd("merge", "a")).toMatchObject({ code: 7, stdout: expect.stringContaining("add --check") });
  await w.herd("send", "a", "true", "--check", "test -e made", "--wait");
  expect(await w.json("merge", "a")).toMatchObject([{ outcome: "landed", checked: true }]);
});

test("two changes that pass alone and fail together are caught, and the second is left ready to fix", async () => {
  await using w = await gitWorld();
  await w.commit({ "lib.sh": "greet() { :; }\n", "use-1.sh": "greet\n" });
  const check = ["--check", 'pwd >> ~/checked; . ./lib.sh; for each in use-*; do . "./$each" || exit; done'];
  await w.work("rename", "echo 'hello() { :; }' > lib.sh; echo hello > use-1.sh", ...check);
  await w.work("caller", "echo greet > use-2.sh", ...check);

  const { code, stdout } = await w.herd("merge", "*");
  expect(code).toBe(7);
  expect(stdout).toMatch(/rename: landed.*check passed.*caller: skipped.*greet.*not found.*herd send caller/s);
  expect(w.has("use-2.sh")).toBe(false);
  expect(w.text("../checked")).not.toContain(w.repo);
  expect((await w.again("caller", "cat use-1.sh > use-2.sh")).state).toBe("done");
  expect((await w.herd("merge", "caller")).code).toBe(0);
  expect(w.text("use-2.sh")).toBe("hello\n");
});

test("a check that fails on the merge is tried again after the set-up", async () => {
  await using w = await gitWorld();
  await w.commit({ ".gitignore": "installed\n", deps: "1\n" });
  await w.work("a", "touch a", "--setup", "cp deps installed", "--check", "cmp deps installed");
  await w.commit({ deps: "2\n" });
  expect(await w.json("merge", "a")).toMatchObject([{ outcome: "landed", checked: true }]);
});

test("the user's checkout is exactly as it was after a conflict, or with its own edits in the way", async () => {
  await using w = await gitWorld();
  await w.git("config", "merge.autoStash", "true");
  await w.commit({ shared: "0\n", other: "0\n", ".gitignore": "secret\n" });
  await w.work("conflicts", "echo theirs > README.md");
  await w.work("edited", "echo theirs > shared");
  await w.work("untracked", "echo theirs > new");
  await w.work("ignored", "echo theirs > secret; git add -f secret");
  await w.commit({ "README.md": "ours\n" });
  const mine = ["shared", "new", "secret", "other"];
  for (const file of mine) w.put(file, "mine\n");
  await w.git("add", "other");
  const state = async () => [
    await w.git("status", "--porcelain=v2", "--branch"),
    await w.git("stash", "list"),
    mine.map(w.text),
  ];
  const before = await state();

  const results = await w.json("merge", "*");
  expect(outcomes(results)).toEqual({
    conflicts: "conflict",
    edited: "refused",
    untracked: "refused",
    ignored: "refused",
  });
  expect(results[1].files).toEqual(["shared"]);
  expect(await state()).toEqual(before);

  await w.work("apart", "touch apart");
  expect((await w.herd("merge", "apart")).code).toBe(0);
  expect(await w.git("status", "--porcelain")).toBe("M  other\n M shared\n?? new");
});

test("a conflict never lands unresolved: not with markers, committed or not, and not a deleted file", async () => {
  await using w = await gitWorld();
  await w.commit({ doomed: "0\n" });
  await w.work("text", "echo theirs > README.md");
  await w.work("deleted", "echo 1 > doomed");
  rmSync(`${w.repo}/doomed`);
  await w.commit({ "README.md": "ours\n" });
  const both = { text: "conflict", deleted: "conflict" };
  expect(outcomes(await w.json("merge", "*"))).toEqual(both);
  expect(outcomes(await w.json("merge", "*"))).toEqual(both);
  for (const command of ["true", "git commit -qam done"]) {
    await w.again("text", command);
    expect(await w.json("merge", "text")).toMatchObject([{ outcome: "conflict", files: ["README.md"] }]);
  }
  expect([w.text("README.md"), w.has("doomed")]).toEqual(["ours\n", false]);
});

test("running and failed workers are refused, and those without a worktree are passed over", async () => {
  await using w = await gitWorld();
  await w.begin("busy", `touch busy; ${w.hold("busy").command}`);
  await w.work("failed", "touch failed; exit 1");
  await w.work("idle", "true");
  await w.herd("spawn", "-k", "shell", "--wait", "plain", ".", "true");
  expect(outcomes(await w.json("merge", "*"))).toEqual({ busy: "refused", failed: "refused", idle: "empty" });
  expect([(await w.herd("merge", "busy")).code, (await w.herd("merge", "plain")).code]).toEqual([7, 2]);
  expect([await w.git("ls-files"), await w.branches()]).toEqual(["README.md", ["herd/busy", "herd/failed", "main"]]);
});

test("a dry run foresees conflicts among the workers, and changes nothing", async () => {
  await using w = await gitWorld();
  const { cwd } = await w.work("a", "echo a > README.md");
  await w.work("b", "echo b > README.md");
  const state = async () => [await w.git("for-each-ref"), await w.git("-C", cwd, "status", "--porcelain")];
  const before = await state();
  const { code, stdout } = await w.herd("merge", "*", "--dry-run");
  expect(code).toBe(7);
  expect(stdout).toMatch(/a: would land on main \(1 file, \+1 -1\).*b: would be skipped.*README.md/s);
  expect(await state()).toEqual(before);
});

test("--squash lands one commit, and with --keep a second round lands only what is new", async () => {
  await using w = await gitWorld();
  await w.work("a", "echo 1 > n; git add .; git commit -qm one; echo 2 > n");
  await w.herd("merge", "a", "--squash", "--keep");
  expect(await w.git("rev-list", "--count", "HEAD")).toBe("2");
  expect(await w.again("a", "echo 3 > n")).toMatchObject({ open: true, changes: { files: 1, added: 1, removed: 1 } });
  expect((await w.herd("merge", "a", "--squash", "--keep")).code).toBe(0);
  expect([w.text("n"), await w.git("rev-list", "--count", "HEAD")]).toEqual(["3\n", "3"]);
  expect(await w.json("rm", "a")).toMatchObject([{ saved: null }]);
});

test("work from a detached HEAD lands once there is a branch", async () => {
  await using w = await gitWorld();
  await w.git("switch", "-q", "--detach");
  await w.work("a", "touch a");
  const { code, stdout } = await w.herd("merge", "a");
  expect([code, stdout]).toEqual([7, expect.stringContaining("git switch -c")]);
  await w.git("switch", "-qc", "topic");
  expect(await w.json("merge", "a")).toMatchObject([{ outcome: "landed", target: "topic" }]);
  expect(w.has("a")).toBe(true);
});

test("a worker that switched branches lands its HEAD, and that branch is not moved", async () => {
  await using w = await gitWorld();
  await w.work("a", "git switch -qc own; touch a; git add .; git commit -qm a; touch b");
  const own = await w.git("rev-parse", "own");
  await w.herd("merge", "a");
  expect([await w.git("ls-files"), await w.git("rev-parse", "own")]).toEqual(["README.md\na\nb", own]);
});

test("a failing commit hook skips the worker with its words, and loses nothing", async () => {
  await using w = await gitWorld();
  w.put(".git/hooks/pre-commit", "#!/bin/sh\n! grep -r password config || { echo found a secret; exit 1; }\n", 0o755);
  const { cwd } = await w.work("a", "echo password > config");
  expect(await w.json("merge", "a")).toMatchObject([
    { outcome: "refused", output: expect.stringContaining("found a secret") },
  ]);
  expect([w.has("config"), w.text(`${cwd}/config`)]).toEqual([false, "password\n"]);
  await w.again("a", "echo fine > config");
  expect((await w.herd("merge", "a")).code).toBe(0);
});

test("hooks that a worker writes into the repository are never run", async () => {
  await using w = await gitWorld();
  await w.git("config", "core.hooksPath", "hooks");
  const hooks = "pre-commit post-commit post-merge post-checkout post-index-change reference-transaction";
  await w.work(
    "a",
    `mkdir hooks; for h in ${hooks}; do printf '#!/bin/sh\\ntouch ~/ran\\n' > hooks/$h; done; chmod +x hooks/*`,
  );
  expect((await w.herd("merge", "a")).code).toBe(0);
  expect([w.has("hooks/post-merge"), w.has("../ran")]).toEqual([true, false]);
});

test("beside a submodule work lands, and work inside one is neither landed nor removed", async () => {
  await using w = await gitWorld();
  await w.git("clone", "-q", ".", "../lib");
  await w.git("config", "--global", "protocol.file.allow", "always");
  await w.git("submodule", "add", "-q", `${w.home}/lib`, "lib");
  await w.commit({});
  const setup = ["--setup", "git submodule update -q --init"];
  await w.work("beside", "cp lib/README.md copy", ...setup);
  const { cwd } = await w.work("inside", "cd lib; touch mine; git add .; git commit -qm mine", ...setup);
  await w.work("unfetched", "touch lib/mine");
  expect(outcomes(await w.json("merge", "*"))).toEqual({ beside: "landed", inside: "refused", unfetched: "refused" });
  expect((await w.herd("rm", "inside", "--force")).stdout).toContain(`stay: ${cwd}`);
  expect([w.has("copy"), await w.git("-C", `${cwd}/lib`, "log", "-1", "--format=%s")]).toEqual([true, "mine"]);

  await w.work("within", "touch within", "-C", "lib");
  expect((await w.herd("merge", "within")).code).toBe(0);
  expect(w.has("lib/within")).toBe(true);
});

test("two merges at once land each worker once", async () => {
  await using w = await gitWorld();
  await Promise.all(["a", "b", "c"].map((name) => w.work(name, `touch ${name}`, "--check", "true")));
  const results = (await Promise.all([w.json("merge", "*"), w.json("merge", "*")])).flat();
  expect(results.filter(({ outcome }) => outcome !== "empty").map(({ outcome }) => outcome)).toEqual(
    Array(3).fill("landed"),
  );
  expect([await w.git("ls-files"), await w.git("status", "--porcelain")]).toEqual(["README.md\na\nb\nc", ""]);
});

test("a commit made during the check is kept and checked too, while a live line shows the step", async () => {
  await using w = await gitWorld();
  const check = w.hold("check");
  await w.work("a", "touch a", "--check", `test -e ~/merging || exit 0; ls > ~/seen; ${check.command}`);
  w.put("../merging", "");
  const terminal = w.terminal(["herd", "merge", "a"]);
  await until(() => /a +running its check/.test(terminal.screen()));
  await w.commit({ meanwhile: "" });
  check.open();
  expect(await terminal.exited).toBe(0);
  expect([await w.git("ls-files"), w.text("../seen")]).toEqual([
    "README.md\na\nmeanwhile",
    "README.md\na\nmeanwhile\n",
  ]);
});

test("a worker that is sent a task during the check is not landed", async () => {
  await using w = await gitWorld();
  const check = w.hold("check");
  await w.work("a", "touch a", "--check", `test -z "$MERGING" || { ${check.command}; }`);
  const merging = w.start(["herd", "merge", "a"], { env: { MERGING: "1" } });
  await check.reached();
  await w.again("a", "touch b");
  check.open();
  expect([(await merging.result).code, w.has("a")]).toEqual([7, false]);
});

test("what the check leaves in a landed worktree is saved, and not landed", async () => {
  await using w = await gitWorld();
  await w.work("a", "touch a", "--check", 'test -z "$MERGING" || echo 90 > coverage');
  const [{ saved }] = JSON.parse((await w.run(["herd", "merge", "a", "--json"], { env: { MERGING: "1" } })).stdout);
  expect([w.has("coverage"), await w.git("show", `${saved.ref}:coverage`)]).toEqual([false, "90"]);
});

// A stand-in for git stops the merge just before one of its steps, to be killed there.
test.each(["commit --quiet", "commit-tree", "merge --quiet", "rev-list --ignore-missing", "branch --quiet -D"])(
  "a merge killed with SIGKILL at git %s loses nothing, and the next one finishes it",
  async (step) => {
    await using w = await gitWorld();
    await w.work("a", "echo work > a", "--check", "test -e a");
    await w.commit({ other: "" });
    const held = w.hold("step");
    w.put(
      "../slow/git",
      `#!/bin/sh\ncase "$*" in *"${step}"*) ${held.command};; esac\nexec ${Bun.which("git")} "$@"\n`,
      0o755,
    );
    const merging = w.start(["herd", "merge", "a"], { env: { PATH: `${w.home}/slow:${w.env.PATH}` } });
    const pid = await held.reached();
    merging.kill("SIGKILL");
    process.kill(pid, "SIGKILL");
    await merging.exited;

    expect(await w.git("status", "--porcelain")).toBe("");
    expect((await w.herd("merge", "a")).code).toBe(0);
    expect([w.text("a"), await w.git("status", "--porcelain")]).toEqual(["work\n", ""]);
    expect([await w.branches(), await w.worktrees()]).toEqual([["main"], 0]);
  },
);

test("a merge killed while git moves the user's checkout leaves it whole, and the squash is not landed twice", async () => {
  await using w = await gitWorld();
  await w.work("a", "echo work > a.slow; touch b");
  // git runs this filter between two files of the checkout.
  const held = w.hold("checkout");
  await w.git("config", "filter.slow.smudge", `${held.command}; cat`);
  w.put(".git/info/attributes", "*.slow filter=slow\n");
  const merging = w.start(["herd", "merge", "a", "--squash"]);
  await held.reached();
  merging.kill("SIGKILL");
  await merging.exited;
  held.open();
  await until(async () => (await w.git("rev-list", "--count", "HEAD")) === "2");

  expect((await w.herd("merge", "a", "--squash")).code).toBe(0);
  expect([w.text("a.slow"), await w.git("status", "--porcelain")]).toEqual(["work\n", ""]);
  expect([await w.git("rev-list", "--count", "HEAD"), await w.branches()]).toEqual(["2", ["main"]]);
});

test("commits that cancel out land nothing, and are saved", async () => {
  await using w = await gitWorld();
  await w.work("a", "echo idea > a; git add .; git commit -qm idea; git revert --no-edit HEAD");
  const [{ outcome, saved }] = await w.json("merge", "a");
  expect([outcome, await w.git("show", `${saved.ref}~:a`)]).toEqual(["empty", "idea"]);
});

test("a branch that is being rebased is not moved", async () => {
  await using w = await gitWorld();
  await w.commit({ other: "" });
  await w.work("a", "touch a");
  const before = await w.git("rev-parse", "main");
  await w.run(["git", "rebase", "--exec", "false", "HEAD~"]);
  expect([(await w.herd("merge", "a")).code, await w.git("rev-parse", "main")]).toEqual([7, before]);
  await w.git("rebase", "--continue");
  expect((await w.herd("merge", "a")).code).toBe(0);
});

test("a merge's check obeys the task's timeout, and Ctrl-C stops it", async () => {
  await using w = await gitWorld();
  const check = w.hold("check");
  const slow = ["--check", `test -z "$MERGING" || { ${check.command}; }`];
  await w.work("a", "touch a", ...slow);
  await w.work("b", "touch b", ...slow, "--timeout", "5s");
  const start = (name: string) => w.start(["herd", "merge", name], { env: { MERGING: "1" } });
  const merging = start("a");
  const pid = await check.reached();
  merging.kill("SIGINT");
  expect(await merging.exited).toBe(130);
  expect(processes().map((each) => each.pid)).not.toContain(pid);
  expect((await start("b").result).stdout).toContain("ran past its limit of 5s");
  expect(await w.git("ls-files")).toBe("README.md");
});
