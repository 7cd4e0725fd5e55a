import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, say } from "../support/world.ts";
import { done, scene, timesIn } from "./scenes.ts";

test("opencode takes a task and a follow-up, is never typed at in a dialog, and passes nothing of herd's on", async () => {
  await using s = await scene("opencode", "tab");
  const child = bash(
    `herd spawn -k shell --headless kid . 'echo "[$OPENCODE_PERMISSION$HERD_FORMER_ENV]"' && herd wait kid`,
  );
  const first = s.model.script(child, ...s.report("one"));
  await s.spawn(`Two\nlines ${first}`, "--model", "anthropic/scripted");
  await s.outcome(done("one"));
  expect(await s.succeed("logs", "/w/kid", "--report")).toBe("[]\n");

  const second = s.model.script(bash(`cat ${s.home}/.bashrc`), ...s.report("two"));
  await s.succeed("send", "w", second);
  await s.outcome({ state: "blocked", requests: [{ type: "dialog" }], screen: expect.stringContaining("Permission") });
  expect((await s.herd("send", "w", "no")).code).toBe(4);
  await s.succeed("answer", "w", "--keys", "enter");
  await s.outcome(done("two"));
  expect(timesIn(await s.model.seen(second), `Two\nlines ${first}`)).toBe(1);

  await s.succeed("send", "w", s.model.script(say("I have nothing to report.")));
  await s.outcome({ state: "stalled" });
  await s.type("my own words");
  await s.shows(/my own words/);
  await s.herd("send", "w", "go on");
  await s.outcome({ state: "blocked", requests: [{ type: "draft" }] });

  await s.succeed("kill", "w");
  expect(await s.herd("resume", "w")).toMatchObject({ code: 7, stderr: expect.stringContaining("cannot reopen") });
}, 120_000);

test("a kind from config.toml that herdr does not know waits at its question, and gets each message once", async () => {
  const config = `[kinds.toy]
command = [${JSON.stringify(join(import.meta.dir, "toy-agent.sh"))}]
args = "--quiet"
model_flag = "-m"
effort_flag = "-c effort="
`;
  await using s = await scene("toy", "tab", config);
  const file = (name: string) => readFileSync(join(s.repo, name), "utf8");
  await s.spawn("first\ntask", "--model", "big", "--effort", "low");
  await s.outcome({ state: "blocked", requests: [{ type: "dialog", summary: "Use this folder? (y/n)" }] });
  expect(existsSync(join(s.repo, "answer"))).toBe(false);
  await s.succeed("answer", "w", "--keys", "y", "enter");
  await s.outcome(done("toy did it"));
  await s.succeed("send", "w", "second task");
  await s.outcome(done("toy did it"));
  expect([file("args"), file("answer")]).toEqual(["--quiet -m big -c effort=low\n", "y\n"]);
  expect(file("messages").match(/first\ntask|second task/g)).toEqual(["first\ntask", "second task"]);
});

test("a kind from the table that is not installed fails with the name of its program", async () => {
  await using s = await scene("cursor", "tab");
  await s.spawn("task");
  await s.outcome({ state: "failed", detail: expect.stringContaining("cursor-agent is not installed") });
});
