import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash, gate, say, until, world, write } from "../support/world.ts";
import * as t from "./workers.ts";

// What an agent does after its report.

test("a report that says it failed, though not on a last line of its own, is not done", async () => {
  await using w = await world();
  const report = write(t.reportPath(w, "a"), "STATUS: failed - the tests do not compile\n");
  await t.spawn(w, "a", w.model.script(report, say("Sorry.")));
  expect(await t.result(w, "a")).toMatchObject({ state: "failed", reason: "reported" });
  expect((await w.herd("rm", "a")).code).toBe(0);
});

test("a corrected report replaces the first, and a changed verdict is a new result", async () => {
  await using w = await world();
  const [correct, retract] = [gate(), gate()];
  const report = (text: string, status?: string) => t.reports(w, "a", text, status)[0];
  const steps = [report("draft"), correct.before(report("corrected")), retract.before(report("retracted", "failed"))];
  await t.spawn(w, "a", w.model.script(...steps, say("Sorry.")));
  expect(await w.json("wait")).toMatchObject([{ state: "done", report: expect.stringContaining("draft") }]);
  correct.open();
  await until(async () => (await t.view(w, "a")).report.includes("corrected"));
  retract.open();
  await t.reaches(w, "a", "failed");
  expect((await w.herd("rm", "a")).stderr).toContain("has not read");
  expect(await w.json("wait")).toMatchObject([{ state: "failed", report: expect.stringContaining("retracted") }]);
});

test("a request after the report is news, and keeps the worker from being replaced", async () => {
  await using w = await world();
  const later = gate();
  await t.spawn(
    w,
    "a",
    w.model.script(t.reports(w, "a", "made")[0], later.before(bash("git tag late")), say("Tagged.")),
  );
  expect((await w.herd("wait")).code).toBe(0);
  later.open();
  await until(async () => (await t.view(w, "a")).requests);
  expect(await w.herd("wait")).toMatchObject({ code: 4, stdout: expect.stringContaining("git tag late") });
  expect(await w.herd("spawn", "a", ".", "go")).toMatchObject({
    code: 7,
    stderr: expect.stringContaining("still at work"),
  });
  await w.herd("answer", "a", "allow");
  await t.shell(w, "a", "git tag");
  expect((await t.result(w, "a")).report).toBe("late\n");
});

test("a merge, and a worker that builds on it, wait for the turn to end", async () => {
  await using w = await world();
  const later = gate();
  const steps = [bash("touch one"), t.reports(w, "a", "made")[0], later.before(bash("touch two")), say("Both.")];
  await t.spawn(w, "a", w.model.script(...steps), "--worktree", "--wait");
  await t.shell(w, "b", "ls", "--worktree", "--after", "a");
  const merging = w.start(["herd", "merge", "a"]);
  await until(async () => (await t.view(w, "b")).activity === "Setting up its worktree");
  later.open();
  expect((await merging.result).code).toBe(0);
  expect([existsSync(join(w.repo, "two")), (await t.result(w, "b")).report]).toEqual([true, "README.md\none\ntwo\n"]);
});

test("a chat in a failed worker's tab does not let its work land", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(bash("touch broken"), ...t.reports(w, "a", "No luck.", "failed")), "--worktree");
  const pane = await t.paneOf(w, "a");
  await t.rests(w, pane);
  await w.api("pane.send_input", {
    pane_id: pane,
    text: `why? ${w.model.script(say("Do not merge it."))}`,
    keys: ["enter"],
  });
  await t.reaches(w, "a", "done");
  expect(await w.json("merge", "a")).toMatchObject([{ outcome: "refused", detail: "It failed (reported)." }]);
  await t.shell(w, "b", "true", "--after", "a");
  expect((await t.result(w, "b")).reason).toBe("dependency");
});
