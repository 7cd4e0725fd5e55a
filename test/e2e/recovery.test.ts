import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { copyFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signal } from "../support/processes.ts";
import { storeOf } from "../support/store.ts";
import { bash, gate, say, until, world } from "../support/world.ts";
import * as t from "./workers.ts";

test("after herdr restarts, resume restores the conversation, the flags and the chain, in the old tab's place", async () => {
  await using w = await world({ herdr: true });
  const thinking = gate();
  const mark = w.model.script(
    bash("git tag before"),
    thinking.before(say("never")),
    bash('git tag "after"'),
    ...t.reports(w, "a", "resumed"),
  );
  await t.spawn(w, "a", mark, "--allow", "Bash(git tag:*)");
  await t.shell(w, "next", "echo $FLAG", "--after", "a", "--env", "FLAG=kept");
  await t.shell(w, "killed", "sleep 999");
  await w.herd("kill", "killed");
  await thinking.reached;
  await until(async () => (await w.herd("logs", "a")).stdout.includes("git tag before"));
  await w.stopHerdr();
  await w.startHerdr();

  expect((await w.json("resume", "**")).map(({ name }) => name)).toEqual(["a", "next"]);
  expect(await w.json("wait")).toMatchObject([{ state: "done" }, { state: "done", report: "kept\n" }]);
  expect(JSON.stringify(w.model.requests(mark).at(-1).body.messages)).toContain("git tag before");
  expect((await t.tabLabels(w)).slice(1)).toEqual(["a", "next"]);
});

test("after herdr restarts, a new head takes the place of the old one's tab", async () => {
  await using w = await world({ herdr: true });
  await w.herd("up");
  await w.stopHerdr();
  await w.startHerdr();
  await t.closes(w, "head");
  await w.herd("up");
  expect((await t.tabLabels(w)).slice(1)).toEqual(["head"]);
});

test("a pane that has an old worker's id, but is someone else's now, is left alone", async () => {
  await using w = await world({ herdr: true });
  for (const name of ["a", "b"]) await t.shell(w, name, "sleep 999");
  const panes = [await t.paneOf(w, "a"), await t.paneOf(w, "b")];
  await w.stopHerdr();
  await w.startHerdr();
  for (const pane of panes) {
    await w.api("pane.send_input", { pane_id: pane, text: "echo my$((1+1)); cat", keys: ["enter"] });
    await t.shows(w, pane, "my2");
  }
  const before = await Promise.all(panes.map((pane) => w.screen(pane)));

  await w.herd("resume", "a");
  await t.reaches(w, "a", "working");
  await w.herd("kill", "*");
  await w.herd("rm", "*");
  expect(await Promise.all(panes.map((pane) => w.screen(pane)))).toEqual(before);
});

test("a launch whose keeper never came is made again, and a late keeper leaves", async () => {
  await using w = await world({ config: "cap = 1" });
  await t.shell(w, "first", "sleep 999");
  const id = await t.shell(w, "a", "echo once >> runs");
  using store = new Database(storeOf(w));
  store.run(`PRAGMA busy_timeout = 5000; BEGIN IMMEDIATE;
    UPDATE tasks SET doc = json_set(doc, '$.state', 'starting', '$.ready', json('false')) WHERE worker = '${id}';
    UPDATE workers SET doc = json_set(doc, '$.phase', 'launching', '$.launch', 1, '$.launchedAt', 0) WHERE id = '${id}';
    COMMIT`);

  expect((await t.result(w, "a")).state).toBe("done");
  expect((await w.herd("keep", id, "1")).code).toBe(0);
  expect(t.contents(join(w.repo, "runs"))).toBe("once\n");
});

test("workers go on while the binary is replaced", async () => {
  await using w = await world();
  const installed = join(w.home, "herd");
  const original = await Bun.$`realpath ${w.bin}/herd`.text();
  copyFileSync(original.trim(), installed);
  rmSync(join(w.bin, "herd"));
  symlinkSync(installed, join(w.bin, "herd"));
  const hold = t.latch(w, "a");
  await w.herd("spawn", "-k", "shell", "a", ".", hold.command);
  await w.herd("spawn", "-k", "shell", "--after", "a", "b", ".", "touch b-ran");
  await t.reaches(w, "a", "working");

  copyFileSync(installed, `${installed}.new`);
  renameSync(`${installed}.new`, installed);
  hold.release();
  await until(() => Bun.file(join(w.repo, "b-ran")).exists(), "the old keeper to start the new binary");
  expect((await w.herd("wait")).code).toBe(0);
});

test("a store from a newer herd, or a damaged one, is refused and left untouched", async () => {
  await using w = await world();
  await w.herd("ls");
  const store = new Database(storeOf(w));
  store.run("PRAGMA user_version = 99");
  store.close();
  const newer = readFileSync(storeOf(w));
  expect(await w.herd("ls")).toMatchObject({ code: 8, stderr: expect.stringContaining("newer herd") });
  expect(readFileSync(storeOf(w)).equals(newer)).toBe(true);

  writeFileSync(storeOf(w), "not a database ".repeat(500));
  expect(await w.herd("spawn", "a", ".", "go")).toMatchObject({ code: 8, stderr: expect.stringContaining("damaged") });
  expect(t.contents(storeOf(w))).toBe("not a database ".repeat(500));
});

test("a resume repeats no finished work: a check is only run again, and a question still waits for its answer", async () => {
  await using w = await world();
  const hold = t.latch(w, "check");
  const mark = w.model.script(...t.reports(w, "asks", "May I drop the table?", "question"));
  const ids = [
    await t.shell(w, "checked", "echo >> count; echo made", "--check", hold.command),
    await t.spawn(w, "asks", mark),
  ];
  await until(async () => (await t.view(w, "checked")).detail === "Running its check.");
  await until(async () => (await w.herd("logs", "asks")).stdout.includes("I have reported."));
  for (const id of ids) signal(await t.keeperOf(id), "SIGKILL");
  for (const name of ["checked", "asks"]) await t.closes(w, name);
  hold.release();

  await w.herd("resume", "*");
  expect(await t.result(w, "checked")).toMatchObject({ state: "done", report: "made\n", check: { passed: true } });
  expect(await t.result(w, "asks")).toMatchObject({
    state: "question",
    report: expect.stringContaining("drop the table"),
  });
  expect([t.contents(join(w.repo, "count")), w.model.requests(mark).length]).toEqual(["\n", 2]);
  await w.herd("send", "asks", w.model.script(...t.reports(w, "asks", "Dropped.")));
  expect((await t.result(w, "asks")).state).toBe("done");
});

test("a name that another project has since used still means this project's worker here", async () => {
  await using w = await world();
  const hold = t.latch(w, "all");
  for (const name of ["fix", "docs"]) {
    const id = await t.shell(w, name, hold.command);
    await t.reaches(w, name, "working");
    signal(await t.keeperOf(id), "SIGKILL");
    await t.closes(w, name);
  }
  await w.run(["herd-spawn", "-k", "shell", "--wait", "fix", ".", "echo theirs"], { cwd: w.env.TMPDIR });
  hold.release();

  expect([(await t.result(w, "fix")).reason, (await t.result(w, "/fix")).report]).toEqual(["lost", "theirs\n"]);
  expect(await w.herd("send", "fix", "true")).toMatchObject({ code: 7, stderr: expect.stringContaining(w.env.TMPDIR) });
  expect(await w.json("resume", "*")).toMatchObject([
    { name: "fix", open: false },
    { name: "docs", open: true },
  ]);
});
