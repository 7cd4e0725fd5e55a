import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { bash, say, until, world } from "../support/world.ts";
import * as t from "./workers.ts";

const names = (views) => views.map(({ name }) => name);

test("a result keeps until it has been printed, and is then not given again", async () => {
  await using w = await world();
  const hold = t.latch(w, "kept");
  await t.shell(w, "a", hold.command);
  const killed = w.start(["herd-wait"]);
  await t.reaches(w, "a", "working");
  killed.kill("SIGKILL");
  await killed.exited;
  hold.release();
  await t.reaches(w, "a", "done");
  // Nor does a wait whose reader has gone take it.
  await w.run(["sh", "-c", "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; herd-wait >&4"]);

  expect((await w.herd("wait")).stdout).toContain("│ kept");
  expect(await w.herd("wait")).toEqual({ code: 0, stdout: "", stderr: expect.stringContaining("Nothing") });
  expect((await w.herd("wait", "a")).stdout).toContain("│ kept");
});

test("a second wait for any result blocks until there is a new one", async () => {
  await using w = await world();
  const hold = t.latch(w, "slow");
  await t.shell(w, "slow", hold.command);
  await t.shell(w, "quick", "true");

  expect(names(await w.json("wait", "--any"))).toEqual(["quick"]);
  expect((await w.herd("wait", "--any", "--timeout", "200ms")).code).toBe(3);
  const second = w.json("wait", "--any");
  hold.release();
  expect(names(await second)).toEqual(["slow"]);
});

test("among several workers, attention beats a time-out, which beats a failure", async () => {
  await using w = await world();
  await t.shell(w, "bad", "echo why; exit 3");
  await t.shell(w, "slow", "sleep 999");
  await t.spawn(w, "asks", w.model.script(...t.reports(w, "asks", "Which one?", "question")));
  expect(await t.result(w, "bad")).toMatchObject({
    reason: "reported",
    report: "why\n",
    detail: expect.stringContaining("code 3"),
  });
  await t.reaches(w, "asks", "question");

  const code = async (...patterns: string[]) => (await w.herd("wait", "--timeout", "0", ...patterns)).code;
  expect([await code("*"), await code("bad", "slow"), await code("bad"), await code("nobody")]).toEqual([4, 3, 5, 6]);
});

test("two panes keep their own results, and a closed pane's pass to the project", async () => {
  await using w = await world({ herdr: true });
  const other = (await w.api("tab.create", { cwd: w.repo })).root_pane.pane_id;
  const there = (...argv: string[]) => w.run(["herd", ...argv], { env: { HERDR_PANE_ID: other } });
  await there("spawn", "-k", "shell", "theirs", ".", "true");
  await t.shell(w, "mine", "true");

  await t.result(w, "theirs");
  expect(names(await w.json("wait"))).toEqual(["mine"]);
  expect((await t.view(w, "theirs")).unread).toBe(true);

  await w.api("pane.close", { pane_id: other });
  expect(names(await w.json("wait"))).toEqual(["theirs"]);
});

test("wildcards cover the caller's project, and with a leading slash everyone's", async () => {
  await using w = await world();
  const away = join(w.home, "away");
  mkdirSync(away);
  await w.run(["herd-spawn", "-k", "shell", "review/far", ".", "true"], { cwd: away });
  const id = await t.shell(w, "review/a", "true");
  await t.shell(w, "review/deep/{rand}", "true");

  expect(names(await w.json("wait", "review/*"))).toEqual(["review/a"]);
  expect(names(await w.json("wait", "review/**"))).toEqual([
    "review/a",
    expect.stringMatching(/^review\/deep\/\w{6}$/),
  ]);
  expect(names(await w.json("wait", "/review/*")).sort()).toEqual(["review/a", "review/far"]);
  expect(names(await w.json("wait", id))).toEqual(["review/a"]);
  expect((await w.herd("spawn", "-k", "shell", "review/far", ".", "true")).code).toBe(7);
  expect((await w.herd("logs", "reveiw/a")).stderr).toContain("Did you mean review/a?");
});

test("events can be followed, and a transcript until its worker has finished", async () => {
  await using w = await world();
  const events = w.start(["herd", "events", "--follow"]);
  const hold = t.latch(w, "last");
  await t.shell(w, "a", `echo first; ${hold.command}`);
  const log = w.start(["herd", "logs", "a", "--follow"]);
  await until(() => log.output.stdout === "first\n");
  hold.release();

  expect(await log.result).toMatchObject({ code: 0, stdout: "first\nlast\n" });
  await until(() => events.output.stdout.includes('"done"'));
  events.kill();
  expect(events.output.stdout).toBe((await w.herd("events")).stdout);
});

test("a wait behind a request that it has shown before says so, and goes on waiting", async () => {
  await using w = await world();
  await t.spawn(w, "a", w.model.script(bash("git push"), say("STATUS: done")));
  expect((await w.herd("wait")).code).toBe(4);
  const again = w.start(["herd-wait"]);
  await until(() => again.output.stderr.includes("a still needs attention (blocked)"));
  await w.herd("answer", "a", "deny");
  expect(await again.result).toMatchObject({ code: 0, stdout: expect.stringContaining("a: done") });
});
