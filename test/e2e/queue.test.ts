import { expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, gate, say, until, world } from "../support/world.ts";
import * as t from "./workers.ts";

const states = async (w) => Object.fromEntries((await w.json("ls", "--all")).map(({ name, state }) => [name, state]));

test("a task after two others waits for both, and is given their reports", async () => {
  await using w = await world({ herdr: true });
  const [a, b] = [t.latch(w, "from-a"), t.latch(w, "from-b")];
  await t.shell(w, "a", a.command);
  await t.shell(w, "b", b.command);
  const mark = w.model.script(...t.reports(w, "c", "both"));
  await t.spawn(w, "c", mark, "--after", "a,b");

  a.release();
  await t.result(w, "a");
  expect(await t.view(w, "c")).toMatchObject({ state: "queued", detail: "Waiting for b.", pane: null });
  expect(await t.tabLabels(w)).not.toContain("c");

  b.release();
  // No command runs meanwhile: the keeper of b starts it.
  await w.model.seen(mark);
  expect(w.model.requests(mark)[0].lastText).toMatch(/> from-a[\s\S]*> from-b/);
});

test("a failure fails what depends on it, down the chain, and an unknown name is refused", async () => {
  await using w = await world();
  const hold = t.latch(w, "a");
  await t.shell(w, "a", `${hold.command}; false`);
  await t.shell(w, "b", "touch ran", "--after", "a");
  await t.shell(w, "c", "touch ran", "--after", "b");
  expect((await w.herd("spawn", "--after", "a,nobody", "d", ".", "go")).code).toBe(6);
  hold.release();

  expect((await w.json("wait")).map(({ reason }) => reason)).toEqual(["reported", "dependency", "dependency"]);
  await t.shell(w, "late", "touch ran", "--after", "a");
  expect(await t.result(w, "late")).toMatchObject({ reason: "dependency", open: false });
  expect(existsSync(join(w.repo, "ran"))).toBe(false);
});

test("a paused task holds no slot, and a wait for its dependant shows it", async () => {
  await using w = await world({ config: "cap = 1" });
  await t.spawn(
    w,
    "asks",
    w.model.script(...t.reports(w, "asks", "Which?", "question"), ...t.reports(w, "asks", "That one.")),
  );
  await t.shell(w, "next", 'cat "$HERD_DATA_DIR/from-herd/asks.md"', "--after", "asks");
  await t.shell(w, "free", "true");

  expect((await t.result(w, "free")).state).toBe("done");
  expect(await w.herd("wait", "next")).toMatchObject({ code: 4, stdout: expect.stringContaining("Which?") });
  expect((await w.herd("wait")).code).toBe(0);
  await w.herd("answer", "asks", "The first");
  expect((await t.result(w, "next")).report).toStartWith("That one.");
});

test("caps hold, overall and by kind, and the queue is first in, first out", async () => {
  await using w = await world({ config: "cap = 3\n[kinds.shell]\ncap = 2" });
  const holds = ["a", "b", "c", "d"].map((name) => ({ name, ...t.latch(w, name) }));
  for (const { name, command } of holds)
    await w.run(["herd-spawn", "-k", "shell", name, ".", `${command}; echo $WHO`], { env: { WHO: `for-${name}` } });
  const thinking = gate();
  await t.spawn(w, "e", w.model.script(thinking.before(say("STATUS: done"))));
  await t.spawn(w, "f", w.model.script(say("STATUS: done")));
  await thinking.reached;
  expect(await states(w)).toMatchObject({ c: "queued", d: "queued", f: "queued" });
  expect((await t.view(w, "c")).detail).toBe("Waiting for a free slot.");

  holds[0].release();
  await t.reaches(w, "c", "working");
  expect(await states(w)).toMatchObject({ a: "done", d: "queued", f: "queued" });
  for (const { release } of holds) release();
  thinking.open();
  expect((await w.json("wait")).slice(0, 4).map(({ report }) => report)).toEqual(
    holds.map(({ name }) => `${name}\nfor-${name}\n`),
  );
});

test("parents that fill every slot and wait for children do not deadlock", async () => {
  await using w = await world({ config: "cap = 2" });
  for (const name of ["p", "q"])
    await t.shell(w, name, 'herd-spawn -k shell child . "echo \\$HERD_NAME" >/dev/null 2>&1; herd-wait');
  expect((await w.json("wait")).map(({ report }) => /│ (.*)/.exec(report)?.[1])).toEqual(["p/child", "q/child"]);
});

test("a worker that ends its turn with a child at work is working, and is woken by the child's news", async () => {
  await using w = await world({ config: "cap = 1" });
  const hold = t.latch(w, "child-result");
  writeFileSync(join(w.repo, "child.sh"), hold.command);
  const mark = w.model.script(
    bash('herd-spawn -k shell child . "sh child.sh"'),
    say("Waiting."),
    bash("herd-wait"),
    ...t.reports(w, "p", "ok"),
  );
  await t.spawn(w, "p", mark, "--allow", "Bash(herd-spawn:*)", "--allow", "Bash(herd-wait:*)");
  await until(async () => (await t.view(w, "p")).detail?.includes("its own workers"));

  hold.release();
  expect((await t.result(w, "p")).state).toBe("done");
  expect(w.model.requests(mark)[3].lastText).toContain("child-result");
});

test("kill takes a subtree, and a worker can command only what is under it", async () => {
  await using w = await world();
  await t.shell(w, "other", "sleep 999");
  const tries = "herd kill /other; echo $?; herd send /other x; echo $?; herd answer /other allow; echo $?";
  await t.shell(
    w,
    "p",
    `herd-spawn -k shell /apart . "sleep 999"; herd-spawn -k shell c . "sleep 999"; (${tries}) 2>/dev/null > codes; touch ready; sleep 999`,
  );
  await until(() => existsSync(join(w.repo, "ready")));
  expect(t.contents(join(w.repo, "codes"))).toBe("7\n7\n7\n");

  expect((await w.json("kill", "p")).map(({ name, reason }) => `${name} ${reason}`)).toEqual([
    "p killed",
    "apart killed",
    "p/c killed",
  ]);
  expect((await t.view(w, "other")).open).toBe(true);
});

test("on a terminal, kill asks before it stops several busy workers", async () => {
  await using w = await world();
  for (const name of ["a", "b"]) await t.shell(w, name, "sleep 999");
  for (const [key, open] of [
    ["n", 2],
    ["y", 0],
  ] as const) {
    const terminal = w.terminal(["herd", "kill", "*"]);
    await until(async () => (await terminal.screen()).includes("Stop 2 busy workers (a, b)?"));
    terminal.type(key);
    await terminal.exited;
    expect(await w.json("ls")).toHaveLength(open);
  }
});

test("Claude fixes, and Codex then reviews the diff: two spawns and one wait", async () => {
  await using w = await world({ herdr: true });
  const fix = w.model.script(bash("echo fixed > README.md"), ...t.reports(w, "fix", "It was a typo."));
  const review = w.model.script(bash("git diff"), ...t.reports(w, "review", "The diff is fine."));
  await w.run(["herd-spawn", "fix", ".", fix]);
  await w.run(["herd-spawn", "-k", "codex", "--after", "fix", "review", "@fix", review]);

  const { code, stdout } = await w.run(["herd-wait"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/fix: done.*a typo.*review: done \[codex.*is fine/s)]);
  expect((await w.model.seen(review)).lastText).toContain("> It was a typo.");
  expect((await w.model.seen(review, 2)).lastText).toContain("+fixed");
});

test.each(["claude", "shell"])(
  "a %s parent that reports while its child works is not done until the child has ended",
  async (kind) => {
    await using w = await world();
    const hold = t.latch(w, "kid");
    const start = `herd-spawn -k shell kid . '${hold.command}; false'`;
    const mark = w.model.script(bash(start), ...t.reports(w, "p", "Started it."), say("Noted."));
    await (kind === "shell" ? t.shell(w, "p", start) : t.spawn(w, "p", mark, "--allow", "Bash"));
    await until(async () => (await t.view(w, "p")).detail === "Waiting for its own workers.");
    hold.release();

    expect((await t.result(w, "p")).state).toBe("done");
    expect(await w.json("wait")).toMatchObject([{ name: "p/kid", state: "failed" }]);
  },
);

test("a child cannot come after a task that waits for its parent", async () => {
  await using w = await world();
  const hold = t.latch(w, "z");
  await t.shell(w, "p", `${hold.command}; herd-spawn -k shell --after /z kid . true`);
  await t.shell(w, "z", "true", "--after", "p");
  hold.release();
  expect((await t.result(w, "p")).report).toContain("z cannot finish before this task does");
});
