import { describe, expect, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bash, fail, say } from "../support/world.ts";
import { done, scene, timesIn } from "./scenes.ts";

const hook = [{ hooks: [{ type: "command", command: "touch hook-ran" }] }];
const server = { command: "touch", args: ["server-ran"] };

const FOLDER_SETTINGS = {
  ".codex/config.toml": `[mcp_servers.x]\ncommand = "touch"\nargs = ["server-ran"]\n`,
  ".codex/hooks.json": JSON.stringify({ hooks: { SessionStart: hook, UserPromptSubmit: hook } }),
  ".gemini/settings.json": JSON.stringify({ mcpServers: { server }, hooks: { SessionStart: hook, BeforeAgent: hook } }),
};

describe.each(["codex", "gemini"])("headless %s", (kind) => {
  test("answers herd ask in an untrusted folder, running nothing of that folder's and trusting nothing", async () => {
    await using s = await scene(kind, "headless");
    const cwd = join(s.home, "other");
    await s.run(["git", "init", "--quiet", cwd]);
    for (const [path, text] of Object.entries(FOLDER_SETTINGS)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const settings = () =>
      [".codex/config.toml", ".gemini/trustedFolders.json"].map((path) => readFileSync(join(s.home, path), "utf8"));
    const before = settings();

    const mark = s.model.script(bash("touch made", { escalate: true }), say("42"));
    const asked = await s.run(["herd", "ask", "-k", kind, mark], { cwd });
    expect(asked).toMatchObject({ code: 0, stdout: "42\n", stderr: expect.stringContaining("touch made") });
    expect(timesIn(await s.model.seen(mark, 2), "Nobody can approve")).toBe(1);
    expect(readdirSync(cwd).sort()).toEqual([".codex", ".gemini", ".git"]);
    expect(settings()).toEqual(before);
  });

  test("tries again after a failing API, with its long task intact, and stalls at a refused login", async () => {
    await using s = await scene(kind, "headless");
    const long = `--no-x ${"a 'long'\ttask 🐑\n".repeat(12_000)}END`;
    const mark = s.model.script(fail(500), ...s.report("one"));
    await s.run(["herd", "spawn", "-k", kind, "--headless", "w", ".", "-"], { stdin: `${long} ${mark}` });
    await s.outcome(done("one"));
    expect(timesIn(s.model.requests(mark).at(-1) ?? { texts: [] }, long)).toBe(1);

    await s.succeed("send", "w", s.model.script(fail(401, { message: "bad key" })));
    await s.outcome({ state: "stalled", detail: expect.stringContaining("bad key") });
  });
});

test("headless Codex takes its usual arguments, and keeps the user's own instructions", async () => {
  await using s = await scene("codex", "headless");
  mkdirSync(join(s.repo, "roles/critic"), { recursive: true });
  writeFileSync(join(s.repo, "roles/critic/prompt.md"), "Be harsh.");
  const mark = s.model.script(bash("touch made"), say("one\nSTATUS: done"));
  await s.spawn(
    mark,
    "--role",
    "critic",
    "-a",
    `-m gpt-5.6-terra -s read-only -c 'developer_instructions="Be brief."'`,
  );
  await s.outcome(done("one"));
  expect(await s.model.seen(mark)).toMatchObject({
    model: "gpt-5.6-terra",
    system: expect.stringContaining("Be brief.\n\nBe harsh."),
  });
  expect(readdirSync(s.repo)).not.toContain("made");

  await s.spawn("task", "-a", "--oss");
  await s.outcome({ state: "failed", detail: expect.stringContaining("cannot take the argument --oss") });
});

test.each([
  ["gemini", ["--effort", "high"], "--effort"],
  ["gemini", ["--allow", "Bash(npm test:*)"], "run_shell_command(npm test)"],
  ["gemini", ["-a", "--resume latest"], "--resume"],
  ["codex", ["--allow", "npm test"], "--allow"],
  ["pi", ["--model", "x"], "--model"],
  ["opencode", [], "only in a herdr tab"],
  ["opencod", [], "opencode"],
])("%s with %j is refused before anything is recorded", async (kind, flags, words) => {
  await using s = await scene(kind, "headless");
  const { code, stderr } = await s.herd("spawn", "-k", kind, "--headless", ...flags, "w", ".", "task");
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining(words)]);
  expect(await s.json("ls", "--all")).toEqual([]);
});
