import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ask, bash, fail, read, say, write } from "../support/world.ts";
import { done, scene, timesIn } from "./scenes.ts";

describe.each(["codex", "gemini"])("%s in a tab", (kind) => {
  test("waits at its trust dialog, shares its tab with a person, and takes a long message", async () => {
    await using s = await scene(kind, "tab");
    await s.run(["git", "init", "--quiet", "../other"]);
    const trust = () =>
      readFileSync(join(s.home, kind === "codex" ? ".codex/config.toml" : ".gemini/trustedFolders.json"), "utf8");

    const first = s.model.script(...s.report("one"));
    await s.spawnIn("../other", first);
    await s.outcome({
      state: "blocked",
      requests: [{ type: "dialog" }],
      screen: expect.stringMatching(/trust (this|the)/i),
    });
    expect((await s.herd("send", "w", "hello")).code).toBe(4);
    expect(trust()).not.toContain("/other");
    expect(s.model.requests()).toEqual([]);
    await s.succeed("answer", "w", "--keys", "enter");
    await s.outcome(done("one"));

    const own = s.model.script(say("for a person"));
    await s.shows(kind === "codex" ? /said one/ : /STATUS: done/);
    await s.type(own);
    await s.shows(new RegExp(own));
    await s.enter();
    await s.reaches(({ task, state }) => task === own && state === "done");
    await s.outcome({ state: "done", report: "for a person" });
    expect(timesIn(await s.model.seen(own), first)).toBe(1);

    await s.type("half a thought");
    await s.shows(/half a thought/);
    const long = `${"line of\ta long task\n".repeat(10_000)}END`;
    const next = s.model.script(...s.report("two"));
    await s.run(["herd", "send", "w", "-"], { stdin: `${next} ${long}` });
    await s.outcome({ state: "blocked", requests: [{ type: "draft" }] });
    await s.type("\x15");
    await s.reaches(({ state }) => state === "done");
    const { lastText } = await s.model.seen(next);
    expect([lastText.includes(long), lastText.includes("half a")]).toEqual([true, false]);

    const again = s.model.script(...s.report("three"));
    await s.succeed("send", "w", s.model.script(fail(400, { message: "no such luck" })));
    await s.outcome({ state: "stalled", detail: expect.stringContaining("no such luck") });
    await s.succeed("send", "w", again);
    await s.outcome(done("three"));
  }, 120_000);
});

test("Codex starts on an older model with no offer of a newer one, asks before an edit outside, and retries", async () => {
  await using s = await scene("codex", "tab");
  mkdirSync(join(s.home, "outside"));
  const outside = join(s.home, "outside/note.txt");
  const report = write(join(s.reportDir, "review-auth.md"), "Looks fine\nSTATUS: done");
  s.model.unmarked(fail(500), bash('echo kept > "$HERD_DATA_DIR/kept"'), write(outside, "hello"), report);
  const line = `herd-spawn -k codex -a '-m gpt-5.6-terra --sandbox workspace-write' review-auth ~/proj "Review the auth diff"`;
  expect((await s.run(["sh", "-c", line])).code).toBe(0);

  const [asking] = await s.json("wait", "review-auth");
  expect(asking.requests).toMatchObject([
    { type: "permission", summary: `apply_patch ${outside}`, detail: expect.stringContaining("+hello") },
  ]);
  await s.succeed("answer", "review-auth", "allow");
  expect(await s.json("wait", "review-auth")).toMatchObject([done("Looks fine")]);
  expect([existsSync(outside), existsSync(join(asking.dataDir, "kept"))]).toEqual([true, true]);
  expect(new Set(s.model.requests().map(({ model }) => model))).toEqual(new Set(["gpt-5.6-terra"]));
});

test("two Codex workers with the same task in the same folder each keep their own conversation", async () => {
  await using s = await scene("codex", "tab");
  const reply = ({ lastText }: { lastText: string }) =>
    say(`I am ${/herd worker "(\w+)"/.exec(lastText)?.[1]}\nSTATUS: done`);
  const task = s.model.script(reply, reply);
  await Promise.all(["a", "b"].map((name) => s.succeed("spawn", "-k", "codex", name, ".", task)));
  const results = await s.json("wait", "a", "b");
  for (const { name, report } of results) expect(report).toContain(`I am ${name}`);
  expect(results).toHaveLength(2);
});

test("Gemini's question and its edits are answered, and it can read a message that cannot be pasted", async () => {
  await using s = await scene("gemini", "tab");
  const file = join(s.repo, "note.txt");
  const mark = s.model.script(ask("Which database?", ["Postgres", "SQLite"]), write(file, "hello"), ...s.report("one"));
  s.model.unmarked(({ lastText }) => read(/in the file (\S+)/.exec(lastText)?.[1] ?? ""));
  await s.spawn(`\x1b[201~\r${mark}`, "-a", "");
  await s.outcome({ state: "blocked", requests: [{ type: "question", options: ["Postgres", "SQLite"] }] });
  await s.succeed("answer", "w", "DuckDB");
  await s.outcome({ state: "blocked", requests: [{ type: "permission", summary: `write_file ${file}` }] });
  await s.succeed("answer", "w", "allow");
  await s.outcome(done("one"));
  expect([existsSync(file), timesIn(await s.model.seen(mark, 3), "DuckDB")]).toEqual([true, 1]);
}, 120_000);
