import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pidsMentioning } from "./support/processes.ts";
import type { Pty } from "./support/terminal.ts";
import { ask, bash, fail, gate, read, say, until, world, write } from "./support/world.ts";

const PRINT = {
  claude: ["claude", "-p", "--permission-mode", "acceptEdits", "--"],
  codex: ["codex", "exec", "--sandbox", "workspace-write", "--"],
  gemini: ["gemini", "--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command(echo)", "-p"],
  opencode: ["opencode", "run"],
};

const INTERACTIVE = {
  claude: ["claude", "--permission-mode", "acceptEdits", "--"],
  codex: ["codex", "--no-daemon", "--"],
  gemini: ["gemini", "--prompt-interactive"],
};

const shows = (terminal: Pty, pattern: RegExp) =>
  until(
    () => pattern.test(terminal.screen()),
    () => `${pattern} on:\n${terminal.screen()}`,
  );

describe.each(Object.entries(PRINT))("%s in print mode", (agent, argv) => {
  test("follows a script of tool calls", async () => {
    await using w = await world();
    const file = join(w.repo, "note.txt");
    const mark = w.model.script(write(file, "written\n"), read(file), [bash("echo one"), bash("echo two")], say("FIN"));

    expect(await w.run([...argv, `Do ${mark}`])).toMatchObject({ code: 0, stdout: expect.stringContaining("FIN") });
    expect(readFileSync(file, "utf8")).toBe("written\n");
    expect(w.model.requests(mark)).toMatchObject([
      { agent, system: expect.stringMatching(/./), lastText: expect.stringContaining(mark) },
      {},
      { lastText: expect.stringContaining("written") },
      { lastText: expect.stringMatching(/one.*two|two.*one/s) },
    ]);
  });

  test("fails on a scripted error", async () => {
    await using w = await world();
    const { code, stdout, stderr } = await w.run([...argv, w.model.script(fail(400, { message: "no luck" }))]);
    expect(stdout + stderr).toContain("no luck");
    expect(code).not.toBe(0);
  });
});

test.each(Object.entries(INTERACTIVE))("%s in a terminal waits, seeks approval and asks", async (_, argv) => {
  await using w = await world();
  const held = gate();
  const mark = w.model.script(
    held.before(bash("git tag made", { escalate: true })),
    ask("Which database?", ["Postgres", "SQLite"]),
  );
  const terminal = w.terminal([...argv, mark]);
  await held.reached;
  held.open();

  await shows(terminal, /1\. (Yes|Allow once)/);
  // A dialog ignores keys for a moment after it is drawn.
  await until(() => {
    if (w.model.requests(mark).length > 1) return true;
    if (/1\. (Yes|Allow once)/.test(terminal.screen())) terminal.type("\r");
    return Bun.sleep(250);
  });
  expect(await w.git("tag")).toBe("made");
  await shows(terminal, /Which database\?.*Postgres/s);
});

test("a marker in a tool call or its result does not take over a script", async () => {
  await using w = await world();
  const other = w.model.script(say("wrong"));
  const mark = w.model.script(bash(`echo ${other}`), say("right"));
  expect((await w.run([...PRINT.claude, mark])).stdout).toBe("right\n");
});

test("a marker in a file counts when the prompt has none", async () => {
  await using w = await world();
  writeFileSync(join(w.repo, "task.md"), w.model.script(say("found")));
  w.model.unmarked(read(join(w.repo, "task.md")));
  expect((await w.run([...PRINT.claude, "Read task.md"])).stdout).toBe("found\n");
});

test("a marker in hook feedback starts its script", async () => {
  await using w = await world();
  const reason = w.model.script(say("second"));
  const command = `grep -q '"stop_hook_active":true' || echo '${JSON.stringify({ decision: "block", reason })}'`;
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const { stdout } = await w.run(["claude", "-p", "--settings", settings, w.model.script(say("first"))]);
  expect(stdout).toBe("second\n");
});

test("a marker typed during Claude's turn starts its script", async () => {
  await using w = await world();
  const held = gate();
  const terminal = w.terminal([...INTERACTIVE.claude, w.model.script(held.before(bash("echo hi")))]);
  await held.reached;
  const next = w.model.script(say("steered"));
  terminal.paste(next);
  await shows(terminal, new RegExp(next));
  terminal.type("\r");
  await shows(terminal, /queued/i);
  held.open();
  await shows(terminal, /steered/);
});

test("a world leaves no process and no folder behind", async () => {
  const w = await world({ herdr: true });
  await w.run(["sh", "-c", "nohup sleep 1000 >/dev/null 2>&1 &"]);
  w.terminal(["cat"]);
  await w[Symbol.asyncDispose]();
  expect(pidsMentioning(w.home)).toEqual([]);
  expect(existsSync(w.home)).toBe(Boolean(process.env.HERD_TEST_KEEP));
});
