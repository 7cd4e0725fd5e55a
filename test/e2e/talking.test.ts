import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, bash, gate, read, say, until, world } from "../support/world.ts";
import * as t from "./workers.ts";

describe.each(t.HOSTS)("%s", (_, host) => {
  test("a request is shown, refuses a follow-up, and takes an approval, a denial and a reply", async () => {
    await using w = await world(host);
    const mark = w.model.script(
      bash("git tag yes"),
      bash("git tag no"),
      ask("Which database?", ["Postgres", "SQLite"]),
      ...t.reports(w, "a", "asked"),
    );
    await t.spawn(w, "a", mark);

    const { code, stdout } = await w.herd("wait");
    expect([code, stdout]).toEqual([4, expect.stringContaining("herd answer a allow --expect 'git tag yes'")]);
    expect(await w.herd("send", "a", "no, do not")).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("not sent"),
    });
    expect((await w.herd("answer", "a", "allow", "--expect", "git tag")).code).toBe(7);
    expect(await w.git("tag")).toBe("");

    await w.run(["sh", "-c", /herd answer a allow.*/.exec(stdout)?.[0] ?? ""]);
    expect((await w.json("wait"))[0].requests).toMatchObject([{ type: "permission", summary: "git tag no" }]);
    await w.herd("answer", "a", "deny", "--message", "One tag is enough");
    expect((await w.json("wait"))[0].requests).toMatchObject([{ type: "question", options: ["Postgres", "SQLite"] }]);
    await w.herd("answer", "a", "Neither of them");

    expect((await t.result(w, "a")).state).toBe("done");
    expect(await w.git("tag")).toBe("yes");
    const [, , denied, replied] = w.model.requests(mark);
    expect([denied.lastText, replied.lastText]).toEqual([
      expect.stringContaining("One tag is enough"),
      expect.stringContaining("Neither of them"),
    ]);
    expect(t.timesGiven(w, mark, "no, do not")).toBe(0);
    const answers = (await t.events(w)).filter(({ event }) => event === "answered");
    expect(answers.map(({ decision }) => decision)).toEqual(["allow", "deny", "reply"]);
  });

  test("a follow-up to a busy worker waits its turn, and has its own report", async () => {
    await using w = await world(host);
    const [thinking, lingering] = [gate(), gate()];
    const [writes, ends] = t.reports(w, "a", "first");
    await t.spawn(w, "a", w.model.script(thinking.before(writes), lingering.before(writes), ends));
    await thinking.reached;
    const second = w.model.script(...t.reports(w, "a", "second"));

    expect(await w.json("send", "a", second)).toMatchObject({ delivery: "queued" });
    thinking.open();
    await lingering.reached;
    await t.reaches(w, "a", "starting");
    // The first task's turn goes on, and even writes its report again.
    lingering.open();

    expect((await w.json("wait")).map(({ report }) => report)).toEqual([
      "first\nSTATUS: done\n",
      "second\nSTATUS: done\n",
    ]);
    expect(t.timesGiven(w, second)).toBe(1);
    await until(async () => (await w.herd("logs", "a", "--last-response")).stdout === "I have reported.\n");
  });

  test("--now interrupts the turn and steers the same task", async () => {
    await using w = await world(host);
    const thinking = gate();
    const first = w.model.script(thinking.before(say("never")));
    await t.spawn(w, "a", first);
    await thinking.reached;
    const steer = w.model.script(...t.reports(w, "a", "steered"));

    expect(await w.json("send", "a", "--now", steer)).toMatchObject({ delivery: "confirmed", taskId: 1 });
    expect(await t.result(w, "a")).toMatchObject({ state: "done", taskId: 1, report: "steered\nSTATUS: done\n" });
    expect([t.timesGiven(w, steer), t.timesGiven(w, steer, first)]).toEqual([1, 1]);
  });

  test("a killed worker resumes, and a closed one reopens, with its conversation and flags", async () => {
    await using w = await world(host);
    mkdirSync(join(w.repo, "roles/critic"), { recursive: true });
    writeFileSync(join(w.repo, "roles/critic/prompt.md"), "You find fault.");
    const thinking = gate();
    const mark = w.model.script(
      bash("git tag before"),
      thinking.before(say("never")),
      bash("git tag after"),
      ...t.reports(w, "a", "resumed"),
    );
    await t.spawn(
      w,
      "a",
      mark,
      "--allow",
      "Bash(git tag:*)",
      "-m",
      "sonnet",
      "--effort",
      "low",
      "--role",
      "critic",
      "--gc",
      "immediate",
    );
    await thinking.reached;
    await until(async () => (await w.herd("logs", "a")).stdout.includes("● Bash git tag before"));

    expect(await w.json("kill", "a")).toMatchObject([
      { state: "failed", reason: "killed", open: false, unread: false },
    ]);
    await w.herd("resume", "a");
    expect(await t.result(w, "a")).toMatchObject({ state: "done", task: mark });
    await t.closes(w, "a");
    const again = w.model.script(...t.reports(w, "a", "reopened"));
    expect((await w.herd("send", "a", again, "--wait")).stdout).toContain("│ reopened");

    const { body, system } = w.model.requests(again)[0];
    expect(JSON.stringify(body.messages)).toMatch(/git tag before.*stopped in the middle.*git tag after/);
    expect([body.model, body.output_config.effort, system]).toEqual([
      expect.stringContaining("sonnet"),
      "low",
      expect.stringContaining("You find fault."),
    ]);
  });

  test("each task has its own tokens", async () => {
    await using w = await world(host);
    await t.spawn(w, "a", w.model.script(...t.reports(w, "a", "two requests")), "--gc", "immediate");
    await w.herd("send", "a", w.model.script(say("one request\nSTATUS: done")));
    await t.closes(w, "a");

    const [first, second] = (await w.json("wait")).map(({ tokens }) => tokens);
    expect(second.output).toBeGreaterThan(0);
    expect(first).toEqual({ input: 2 * second.input, output: 2 * second.output, cached: 2 * second.cached });
  });
});

test("a request that a person answers in the tab clears, and a late answer lands on nothing", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(bash("git tag one"), bash("git tag two")));
  await t.result(w, "a");
  const pane = await t.paneOf(w, "a");
  await until(
    async () => (await w.api("pane.get", { pane_id: pane })).pane.tokens?.state === "blocked",
    "the sidebar to show it",
  );
  await t.shows(w, pane, "Do you want to proceed?");

  await w.api("pane.send_keys", { pane_id: pane, keys: ["1"] });
  await until(async () => (await t.view(w, "a")).requests?.map(({ summary }) => summary).join() === "git tag two");

  expect((await w.herd("answer", "a", "allow", "--expect", "git tag one")).code).toBe(7);
  expect(await w.git("tag")).toBe("one");
});

test("two requests at once are answered one by one", async () => {
  await using w = await world({ herdr: true });
  const files = ["one", "two"].map((name) => join(w.home, name));
  for (const file of files) writeFileSync(file, `inside ${file}`);
  const mark = w.model.script(files.map(read), say("STATUS: done"));
  await t.spawn(w, "a", mark);
  await until(async () => (await t.view(w, "a")).requests?.length === 2);

  expect((await w.herd("answer", "a", "allow")).code).toBe(7);
  await w.herd("answer", "a", "allow", "--expect", `Read ${files[1]}`);
  await w.herd("answer", "a", "deny", "--expect", `Read ${files[0]}`);
  await t.reaches(w, "a", "done");
  expect(files.map((file) => w.model.requests(mark)[1].lastText.includes(`inside ${file}`))).toEqual([false, true]);
});

test("a follow-up never joins a person's draft, and what the person sends is a task", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(...t.reports(w, "a", "first")));
  await t.result(w, "a");
  const pane = await t.paneOf(w, "a");
  await t.rests(w, pane);

  await w.api("pane.send_input", { pane_id: pane, text: w.model.script(say("Just for you.")), keys: ["enter"] });
  await until(async () => (await t.view(w, "a")).taskId === 2);
  expect(await w.json("wait")).toMatchObject([{ state: "done", report: "Just for you." }]);
  await t.rests(w, pane, "Just for you.");

  await w.api("pane.send_input", { pane_id: pane, text: "half a thought" });
  await t.shows(w, pane, "half a thought");
  const mark = w.model.script(...t.reports(w, "a", "after the draft"));
  expect((await w.herd("send", "a", mark)).code).toBe(4);
  expect((await t.view(w, "a")).requests).toMatchObject([{ type: "draft" }]);

  await w.api("pane.send_keys", { pane_id: pane, keys: ["ctrl+u"] });
  await t.reaches(w, "a", "done");
  expect([t.timesGiven(w, mark), t.timesGiven(w, mark, "half a thought")]).toEqual([1, 0]);
});

test("a follow-up reaches a worker that Ctrl-Z suspended, and goes by file if a paste would change it", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(...t.reports(w, "a", "first")));
  await t.result(w, "a");
  const pane = await t.paneOf(w, "a");
  await t.rests(w, pane);
  await w.api("pane.send_keys", { pane_id: pane, keys: ["ctrl+z"] });

  const text = "a\ttab \x1b[201~\r!touch ran\r";
  await w.herd("send", "a", text);
  const { lastText } = await until(() =>
    w.model.requests().find((request) => request.lastText.includes("is in the file")),
  );
  expect(t.contents(/ file (\S+) /.exec(lastText)?.[1] ?? "")).toContain(text);
  expect(existsSync(join(w.repo, "ran"))).toBe(false);
});

test("Esc in the tab stalls the task", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(bash("git push")));
  await t.result(w, "a");
  const pane = await t.paneOf(w, "a");
  await t.shows(w, pane, "Do you want to proceed?");
  await w.api("pane.send_keys", { pane_id: pane, keys: ["esc"] });
  expect(await t.reaches(w, "a", "stalled")).toMatchObject({
    requests: null,
    detail: expect.stringContaining("interrupted"),
  });
});

test("herd ask prints only the answer, and lists what it denied", async () => {
  await using w = await world({ herdr: true });
  const mark = w.model.script(bash("git tag no"), say("Forty-two."));
  expect(await w.herd("ask", mark)).toEqual({
    code: 0,
    stdout: "Forty-two.\n",
    stderr: expect.stringContaining("git tag no"),
  });
  expect([await w.git("tag"), await t.tabLabels(w)]).toEqual(["", [expect.anything()]]);

  const thinking = gate();
  const interrupted = w.start(["herd", "ask", w.model.script(thinking.before(say("never")))]);
  await thinking.reached;
  interrupted.kill("SIGINT");
  expect((await interrupted.result).code).toBe(130);
  await until(async () => (await w.json("ls")).length === 0, "both workers to close");
});

test("a follow-up that a view in the tab keeps out is blocked, and arrives once that is closed", async () => {
  await using w = await world({ herdr: true });
  await t.spawn(w, "a", w.model.script(...t.reports(w, "a", "one")), "--wait");
  const pane = await t.paneOf(w, "a");
  await t.rests(w, pane);
  await w.api("pane.send_keys", { pane_id: pane, keys: ["ctrl+o"] });
  await until(async () => !(await w.screen(pane)).includes("accept edits"));

  await w.herd("send", "a", w.model.script(...t.reports(w, "a", "two")));
  expect(await t.result(w, "a")).toMatchObject({ state: "blocked", requests: [{ type: "dialog" }] });
  await w.herd("answer", "a", "--keys", "ctrl+o");
  expect((await t.reaches(w, "a", "done")).report).toContain("two");
});
