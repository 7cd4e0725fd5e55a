import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_BIN } from "../support/agents.ts";
import { bash, read, say, until, world } from "../support/world.ts";
import * as t from "./workers.ts";

test("an agent that only the caller's PATH has starts once, whatever the rc file does", async () => {
  await using w = await world({ herdr: true });
  rmSync(join(w.bin, "claude"));
  const { env } = t.script(w, "claude", `echo started >> ~/starts; exec ${AGENT_BIN}/claude "$@"`);
  writeFileSync(join(w.home, ".bashrc"), "read -n 1 key; sleep 100\n");
  const mark = w.model.script(...t.reports(w, "a", "found"));

  const { code, stdout } = await w.run(["herd-spawn", "--wait", "a", ".", mark], { env });

  expect([code, stdout]).toEqual([0, expect.stringContaining("│ found")]);
  expect(t.contents(join(w.home, "starts"))).toBe("started\n");
});

describe.each(t.HOSTS)("%s", (_, host) => {
  test("a 200 KB task reaches the agent exactly, and nothing in it runs", async () => {
    await using w = await world(host);
    const mark = w.model.script(say("read\nSTATUS: done"));
    const task = `${mark} ${"\t'a' \"b\" $(touch ran) `touch ran` 🐑\n".repeat(5200)}end`;
    const pointedAt = (text: string) => / file (\S+) /.exec(text)?.[1] ?? "";
    w.model.unmarked((request) => read(pointedAt(request.lastText)));

    expect((await w.run(["herd-spawn", "--wait", "big", ".", "-"], { stdin: task })).code).toBe(0);

    const given = w.model.requests()[0].texts.join("\n");
    expect((host.herdr ? t.contents(pointedAt(given)) : given).includes(task)).toBe(true);
    expect((await t.view(w, "big")).task === task).toBe(true);
    expect(existsSync(join(w.repo, "ran"))).toBe(false);
  });

  test("tasks that look like flags or commands stay text", async () => {
    await using w = await world(host);
    const tasks = ["- one\n\t- two", "--no-x", "/clear", "!touch ran", "-h", "--session=a"];
    for (const [index, task] of tasks.entries()) {
      await t.spawn(w, `w${index}`, task, "--gc", "never");
      await until(() => w.model.requests().some(({ texts }) => texts.join().includes(`\n\n${task}\n\n`)), task);
      await w.herd("kill", `w${index}`);
    }
    expect((await w.json("ls", "--all")).map(({ task }) => task)).toEqual(tasks);
    expect(existsSync(join(w.repo, "ran"))).toBe(false);
  });

  test("an agent that is missing or refuses its flags fails with the cause, and leaves nothing", async () => {
    await using w = await world(host);
    const refused = await t.spawn(w, "flag", "hello", "-a", "--no-such-flag -h-x");
    expect(await t.result(w, "flag")).toMatchObject({ state: "failed", reason: "exited", open: false });
    expect((await t.view(w, "flag")).detail).toContain("unknown option '--no-such-flag'");

    rmSync(join(w.bin, "claude"));
    const spawned = await w.herd("spawn", "missing", ".", "hello");
    expect(spawned.stderr).toContain("claude is not on your PATH");
    const missing = spawned.stdout.trim().split(" ")[1];
    const { code, stdout } = await w.herd("wait", "missing");
    expect([code, stdout]).toEqual([5, expect.stringContaining("claude is not installed")]);

    for (const id of [refused, missing]) await until(async () => (await t.pidsOf(id)).length === 0);
    if (host.herdr) await until(async () => (await t.tabLabels(w)).length === 1);
  });

  test("of twenty spawns at once each gets a record, but for the loser of a shared name", async () => {
    await using w = await world(host);
    const hold = t.latch(w, "all");
    const names = [...Array.from({ length: 20 }, (_, index) => `w${index}`), "w0"];

    const runs = await Promise.all(names.map((name) => w.run(["herd-spawn", "-k", "shell", name, ".", hold.command])));
    hold.release();

    expect(runs.filter(({ code }) => code !== 0)).toEqual([
      { code: 7, stdout: "", stderr: expect.stringContaining("such as w0-2") },
    ]);
    expect((await w.json("wait")).map(({ report }) => report)).toEqual(Array(20).fill("all\n"));
  });

  test("a worker gets its caller's environment, less the markers of a conversation, and the store never does", async () => {
    await using w = await world(host);
    const markers = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s", CLAUDE_CODE_MESSAGING_TOKEN: "t" };
    if (host.herdr) {
      await w.stopHerdr();
      w.start(["herdr", "server"], { env: markers });
      await until(() => w.api("ping"));
    }
    const command = "env | cut -d= -f1";
    const env = { ...markers, A: "1secret" };
    const { stdout } = await w.run(
      ["herd-spawn", "-k", "shell", "--env", "B=2secret", "--wait", "--json", "a", ".", command],
      { env },
    );

    const [{ report }] = JSON.parse(stdout);
    expect(report.split("\n")).toEqual(expect.arrayContaining(["A", "B", "HERD_NAME", "HERD_DATA_DIR"]));
    for (const name of Object.keys(markers)) expect(report.split("\n")).not.toContain(name);
    const holders = await w.run(["grep", "-rl", "[12]secret", join(w.home, ".local/state/herd")]);
    expect(holders.stdout).toMatch(/^\S+flag-env\.json\n$/);
    expect(t.contents(holders.stdout.trim())).not.toContain("1secret");
    expect(statSync(holders.stdout.trim()).mode & 0o777).toBe(0o600);
  });
});

test("a trust dialog blocks the task, gets no key, and the task arrives once after the answer", async () => {
  await using w = await world({ herdr: true });
  mkdirSync(join(w.home, "new"));
  const mark = w.model.script(...t.reports(w, "a", "trusted"));
  await w.herd("spawn", "a", "~/new", mark);

  const { code, stdout } = await w.herd("wait");
  expect([code, stdout]).toEqual([4, expect.stringContaining("No, exit")]);
  expect((await w.herd("send", "a", "go on")).code).toBe(4);
  expect((await w.herd("answer", "a", "allow")).code).toBe(2);
  expect(w.model.requests()).toEqual([]);

  expect(
    (await w.herd("answer", "a", "--expect", /--expect '(Trust this.*)'/.exec(stdout)?.[1], "--keys", "down", "enter"))
      .code,
  ).toBe(0);
  expect(await t.result(w, "a")).toMatchObject({ state: "done" });
  expect(t.timesGiven(w, mark)).toBe(1);
});

test("headless, an untrusted folder's hooks do not run, and a trusted one's do", async () => {
  await using w = await world();
  const dir = join(w.home, "theirs");
  mkdirSync(join(dir, ".claude"), { recursive: true });
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch ${dir}/ran` }] }] };
  writeFileSync(join(dir, ".claude/settings.json"), JSON.stringify({ hooks }));

  expect((await w.run(["herd", "ask", "hello"], { cwd: dir })).stdout).toBe("ok\n");
  expect(existsSync(join(dir, "ran"))).toBe(false);

  // Claude writes its settings again as it exits.
  await until(async () => (await w.json("ls")).length === 0);
  w.trust(dir);
  await w.run(["herd", "ask", "hello"], { cwd: dir });
  expect(existsSync(join(dir, "ran"))).toBe(true);
});

test("herd reads neither .env nor bunfig.toml of the folder that it runs in", async () => {
  await using w = await world();
  writeFileSync(join(w.repo, ".env"), "FROM_DOTENV=1\n");
  writeFileSync(join(w.repo, "bunfig.toml"), 'preload = ["./preload.ts"]\n');
  writeFileSync(join(w.repo, "preload.ts"), 'await Bun.write("ran", "")');
  await t.shell(w, "a", 'echo "[$FROM_DOTENV]"');
  expect((await t.result(w, "a")).report).toBe("[]\n");
  expect(existsSync(join(w.repo, "ran"))).toBe(false);
});

test("a folder is resolved, or refused before any tab exists", async () => {
  await using w = await world({ herdr: true });
  const spaced = join(w.home, "with space");
  mkdirSync(spaced);
  symlinkSync(spaced, join(w.repo, "link"));

  const missing = await w.herd("spawn", "-k", "shell", "lost", "no/such", "pwd");
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining(`${w.repo}/no/such does not exist`)]);
  expect([await w.json("ls", "--all"), await t.tabLabels(w)]).toEqual([[], [expect.anything()]]);

  for (const [index, cwd] of ["../with space", "~/with space", "link", "@w0"].entries()) {
    await w.herd("spawn", "-k", "shell", `w${index}`, cwd, "pwd");
  }
  expect((await w.json("wait")).map(({ report }) => report)).toEqual(Array(4).fill(`${spaced}\n`));
});

test("the tab opens beside the caller, and the focus stays where the user is looking", async () => {
  await using w = await world({ herdr: true });
  const other = await w.api("workspace.create", { cwd: w.home, focus: true });
  await t.shell(w, "a", "true");
  await t.result(w, "a");

  const { tabs } = await w.api("tab.list");
  expect(tabs.find(({ label }) => label === "a").workspace_id).toBe(w.env.HERDR_WORKSPACE_ID);
  expect(tabs.filter(({ focused }) => focused).map(({ tab_id }) => tab_id)).toEqual([other.tab.tab_id]);

  await w.herd("attach", "a");
  expect((await w.api("tab.list")).tabs.find(({ focused }) => focused).label).toBe("a");
});

test("inside herdr a dead server is exit 8, and outside it workers run headless, which is said once", async () => {
  await using w = await world({ herdr: true });
  await w.stopHerdr("SIGKILL");
  const inside = await w.herd("spawn", "--json", "-k", "shell", "a", ".", "true");
  expect([inside.code, JSON.parse(inside.stdout).error.code]).toEqual([8, "environment"]);
  expect(await w.json("ls", "--all")).toEqual([]);

  const outside = (name: string) =>
    w.run(["herd-spawn", "-k", "shell", name, ".", "true"], { env: { HERDR_PANE_ID: undefined } });
  expect((await outside("a")).stderr).toContain("headless");
  expect((await outside("b")).stderr).not.toContain("headless");
});

test("the report folder is private, and a link in its place is not followed", async () => {
  await using w = await world();
  const lure = join(w.home, "lure");
  mkdirSync(lure);
  symlinkSync(lure, w.reportDir);
  await t.shell(w, "a", "echo hi");

  const { reportPath } = await t.result(w, "a");
  expect(reportPath).toBe(`${w.reportDir}-${process.getuid()}/a.md`);
  expect([t.contents(reportPath), statSync(join(reportPath, "..")).mode & 0o777]).toEqual(["hi\n", 0o700]);
  expect(readdirSync(lure)).toEqual([]);
});

test("a worker may write its own report and data folder, and must ask for a neighbour's report", async () => {
  await using w = await world();
  const mark = w.model.script(
    (request) => bash(`echo kept > ${/go in (\S+) /.exec(request.texts.join())?.[1]}/note.txt`),
    ...t.reports(w, "other", "forged"),
  );
  await t.spawn(w, "a", mark);

  const { state, requests, dataDir } = await t.result(w, "a");
  expect([state, requests[0].summary]).toEqual(["blocked", `Write ${t.reportPath(w, "other")}`]);
  expect(t.contents(join(dataDir, "note.txt"))).toBe("kept\n");
});

test("input past a limit is refused, by name", async () => {
  await using w = await world();
  const big = await w.run(["herd-spawn", "a", ".", "-"], { stdin: "x".repeat(2 ** 20 + 1) });
  expect([big.code, big.stderr]).toEqual([2, expect.stringContaining("limit of 1 MiB")]);

  await t.shell(w, "loud", "head -c 17000000 /dev/zero");
  const loud = await t.result(w, "loud");
  expect(loud).toMatchObject({ state: "failed", detail: expect.stringContaining("limit of 16 MiB") });
  expect(statSync(/is in (\S+)\.$/.exec(loud.detail)?.[1] ?? "").size).toBe(17_000_000);

  writeFileSync(join(w.repo, "deeper.sh"), 'herd-spawn -k shell --wait d . "sh deeper.sh"');
  await t.shell(w, "d", "sh deeper.sh");
  await t.result(w, "d");
  expect((await t.view(w, "d/d/d")).report).toContain("limited to 3 deep");
});
