import { expect, test } from "bun:test";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { bash, gate, say, until, type World, world } from "../support/world.ts";
import * as t from "./workers.ts";

/** A head that spawns one worker and ends its turn, and when woken runs what the wake-up names. */
function scriptHead(w: World) {
  const working = gate();
  const [writes, ends] = t.reports(w, "finder", "The bug is in auth.py");
  const worker = w.model.script(working.before(writes), ends);
  const head = w.model.script(
    bash(`herd-spawn finder . "Find the bug ${worker}"`),
    say("A worker is on it."),
    (request) => bash(/Run `(.*?)`/.exec(request.lastText)?.[1] ?? "false"),
    say("Here is what it found."),
  );
  return { head, working };
}

async function expectWokenWithReport(w: World, { head, working }, screen: () => Promise<string> | string) {
  await working.reached;
  await until(async () => (await screen()).includes("A worker is on it."));
  working.open();
  await until(async () => (await screen()).includes("Here is what it found."));
  const requests = w.model.requests(head);
  expect(requests).toHaveLength(4);
  expect(requests[2].lastText).toContain("finder (done)");
  expect(requests[3].lastText).toContain("│ The bug is in auth.py");
}

const hasInputBox = (screen: string) => /^❯/m.test(screen);

test("a task given to the head comes back as its worker's report, with no polling", async () => {
  await using w = await world({ herdr: true });
  const scripted = scriptHead(w);
  const up = await w.run(["herd-up", w.repo, "--autonomous", "--", "--permission-mode", "manual"], { cwd: w.home });
  expect(up).toMatchObject({ code: 0, stdout: expect.stringMatching(/^head \w+\n$/), stderr: "" });
  const pane = await t.paneOf(w, "head");
  await until(async () => hasInputBox(await w.screen(pane)));

  await w.herdr("agent", "prompt", "head", `Find the bug ${scripted.head}`);
  await expectWokenWithReport(w, scripted, () => w.screen(pane));

  expect(w.model.requests(scripted.head)[0].system).toContain("A report is a claim");
  expect(w.model.requests().filter(({ system }) => system.includes("A report is a claim"))).toHaveLength(4);
  expect((await t.tabLabels(w)).slice(1)).toEqual(["head", "finder"]);
  expect((await w.herd("send", "head", "hello")).code).toBe(2);
});

test("a head reads without asking, asks before it spawns, and is one to a project", async () => {
  await using w = await world({ herdr: true });
  const outside = { env: { HERDR_PANE_ID: undefined, HERDR_SOCKET_PATH: undefined } };
  const first = await w.run(["herd-up", "--", "--permission-mode", "manual"], outside);
  expect(first.stderr).toContain("Run `herdr` to get there");
  const pane = await t.paneOf(w, "head");
  await until(async () => hasInputBox(await w.screen(pane)));
  await w.herdr(
    "agent",
    "prompt",
    "head",
    w.model.script(bash("herd ls"), bash("herd-wait"), bash("herd-spawn a . go")),
  );
  await until(async () => /herd-spawn a \. go[\s\S]*Do you want to proceed/.test(await w.screen(pane)));

  expect((await w.run(["herd-up"])).stdout).toBe(first.stdout);
  mkdirSync(join(w.home, "other"));
  expect((await w.run(["herd-up", "~/other"])).stdout).toStartWith("head-2 ");
  expect((await w.json("ls")).map(({ name }) => name)).toEqual(["head", "head-2"]);
});

test("a head that cannot start says why", async () => {
  await using w = await world({ herdr: true });
  expect(await w.run(["herd-up", "--", "--no-such-flag"])).toMatchObject({
    code: 8,
    stderr: expect.stringContaining("unknown option"),
  });
});

test("with no herdr the head runs in the terminal, its workers headless, and nothing outlives them", async () => {
  await using w = await world();
  const scripted = scriptHead(w);
  const terminal = w.terminal(["herd-up", "--autonomous", "--", "--permission-mode", "manual", `Go ${scripted.head}`]);
  await expectWokenWithReport(w, scripted, terminal.screen);

  await w.herd("kill", "finder");
  terminal.paste("/exit");
  terminal.type("\r");
  expect(await terminal.exited).toBe(0);
  expect(await w.json("ls")).toEqual([]);
  await until(async () => (await t.pidsOf(w.home)).length === 0);
});

test("/herd makes any conversation a head that is woken", async () => {
  await using w = await world();
  cpSync(join(import.meta.dir, "../../skills/herd"), join(w.home, ".claude/skills/herd"), { recursive: true });
  const scripted = scriptHead(w);
  const terminal = w.terminal([
    "claude",
    "--permission-mode=manual",
    "--allowedTools=Bash(herd-spawn:*),Bash(herd-wait:*)",
    `/herd ${scripted.head}`,
  ]);
  await expectWokenWithReport(w, scripted, terminal.screen);
  expect(w.model.requests(scripted.head)[0].texts.join()).toContain("Leading a herd");
});
