// Holds the stand-in to what herdr 0.8.2 does. If HERD_TEST_HERDR names that version, the same tests run on it.
import { test as anyTest, expect } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REAL_HERDR } from "./support/herdr/control.ts";
import type { Json } from "./support/model/steps.ts";
import { processes } from "./support/processes.ts";
import { bash, gate, say, until, type World, world } from "./support/world.ts";

const test = anyTest.skipIf(Boolean(REAL_HERDR) && !(await Bun.$`${REAL_HERDR} --version`.text()).includes("0.8.2"));

const recorded: Json[] = readFileSync(join(import.meta.dir, "support/herdr/recorded.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const EXACT = /^(type|code|agent|name|status|reason|(focused_|active_)?(workspace|tab|pane)_id)$/;

/** Keys and types, but values for ids, codes and the like. */
function shape(value: Json, key = ""): Json {
  if (Array.isArray(value)) return value.slice(0, 1).map((item) => shape(item));
  if (value === null) return null;
  if (typeof value !== "object") return EXACT.test(key) || typeof value === "boolean" ? value : typeof value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, shape(item, name)]));
}

function outcome({ code, stdout, stderr }: Json) {
  const [out, err] = [stdout, stderr].map((text) => (text.startsWith("{") ? shape(JSON.parse(text)) : text));
  return { code, out, err };
}

async function open(w: World, script: string, pane = {}, params = {}) {
  const root = { type: "pane", command: ["bash", "-c", script], cwd: w.repo, ...pane };
  const { layout } = await w.api("layout.apply", { root, ...params });
  return layout.root.pane_id as string;
}

const shows = (w: World, pane: string, text: string) => until(async () => (await w.screen(pane)).includes(text));
const codeOf = (call: Promise<unknown>) => call.catch((error) => error.code);
const paneOf = async (w: World, id: string) => (await w.herdr("pane", "get", id)).pane;

test("the CLI answers as herdr did when it was recorded", async () => {
  await using w = await world({ herdr: true });
  const turn = gate();
  const first = w.model.script(turn.before(say("First answer.")));
  const second = w.model.script(bash("git push origin main"));
  writeFileSync(join(w.bin, "parent"), `#!/bin/sh\nclaude --permission-mode acceptEdits -- ${first}\n`, {
    mode: 0o755,
  });

  const agent = async () => (await w.api("agent.get", { target: "w1:p3" })).agent;
  const status = (pattern: RegExp) => until(async () => pattern.test((await agent()).agent_status));
  const before: Record<string, () => Promise<unknown>> = {
    "bare shell": () => shows(w, "w1:p3", "$"),
    "name not allowed": () => until(async () => (await agent()).terminal_title),
    working: () => status(/working/),
    idle: () => turn.reached.then(turn.open).then(() => status(/idle|done/)),
    "permission dialog": () => status(/blocked/),
  };

  for (const { about, args, ...expected } of recorded) {
    await before[about]?.();
    const argv = args.map((arg: string) => arg.replace("/home/u/repo", w.repo).replace("PLAY0001", second));
    expect(outcome(await w.run(["herdr", ...argv])), `${about}: ${args.join(" ")}`).toEqual(outcome(expected));
  }
});

test("a tab runs its argv with the server's environment, and closes when that exits", async () => {
  await using w = await world({ herdr: true });
  const script = 'echo "$EXTRA $HERDR_PANE_ID $GEMINI_API_KEY $PWD $(stty size)"; read';
  const pane = await open(w, script, { env: { EXTRA: "x" }, cwd: "/no/such" });
  await shows(w, pane, `x ${pane} dummy ${w.home} 39 94`);
  expect((await paneOf(w, pane)).focused).toBe(false);

  await w.herdr("pane", "send-keys", pane, "enter");
  await until(async () => (await codeOf(w.api("pane.get", { pane_id: pane }))) === "pane_not_found");
});

test("bad requests are refused", async () => {
  await using w = await world({ herdr: true });
  expect(await codeOf(open(w, "", { command: ["no-such-program"] }))).toBe("layout_apply_failed");
  expect(await codeOf(open(w, "", { command: [] }))).toBe("invalid_layout");
  expect(await codeOf(open(w, "", { env: { "A=B": "" } }))).toBe("invalid_layout");
  expect(await codeOf(open(w, "", {}, { tab_id: "w1:t9" }))).toBe("tab_not_found");
  expect(await codeOf(open(w, "", {}, { tab_id: "w1:t1", workspace_id: "w1" }))).toBe("invalid_target");
  expect(await codeOf(w.api("pane.read", { pane_id: "w1:p1" }))).toBe("invalid_request");
  expect(await codeOf(w.api("no.such"))).toBe("invalid_request");
  const tooLong = w.api("pane.send_text", { pane_id: "w1:p1", text: "x".repeat(1024 * 1024) });
  expect(await tooLong.catch((error) => error.message)).toContain("without a reply");
});

test("an ansi read keeps dimness and colour", async () => {
  await using w = await world({ herdr: true });
  const pane = await open(w, String.raw`printf 'a \e[2mdim\e[0m \e[1;31mred\e[0m \e[38;2;1;2;3mrgb\e[0m\nend'; read`);
  await shows(w, pane, "end");
  expect(await w.screen(pane)).toBe("a dim red rgb\nend\n");
  expect((await w.screen(pane, "ansi")).replaceAll("\x1b", "^")).toBe(
    "a ^[0m^[2mdim^[0m ^[0m^[1m^[38;5;1mred^[0m ^[0m^[38;2;1;2;3mrgb^[0m\r\nend",
  );
});

test("input is pasted in brackets for a program that asked, and long text arrives whole", async () => {
  await using w = await world({ herdr: true });
  const text = "0123456789".repeat(20_000);
  const expected = `raw\x1b[200~${text}\x1b[201~\r`;
  const pane = await open(w, String.raw`stty raw -echo; printf '\e[?2004hready'; cat > typed`);
  await shows(w, pane, "ready");
  await w.api("pane.send_text", { pane_id: pane, text: "raw" });
  await w.api("pane.send_input", { pane_id: pane, text, keys: ["enter"] });
  await until(() => readFileSync(join(w.repo, "typed"), "utf8") === expected);
});

test.each(["close", "stop"])("on %s, a process that lingers gets HUP, TERM and KILL", async (how) => {
  await using w = await world({ herdr: true });
  const script = `for (const name of ["SIGHUP", "SIGTERM"]) process.on(name, () => fs.appendFileSync("got", name + " "));
    console.log("ready"); setInterval(() => {}, 1000)`;
  const pane = await open(w, "", { command: ["bun", "-e", script] });
  await shows(w, pane, "ready");
  const { shell_pid } = (await w.herdr("pane", "process-info", "--pane", pane)).process_info;

  await (how === "close" ? w.herdr("pane", "close", pane) : w.stopHerdr());
  expect(readFileSync(join(w.repo, "got"), "utf8")).toMatch(/^(SIGHUP )+SIGTERM $/);
  await until(() => !processes().some(({ pid }) => pid === shell_pid));
});

test("a killed server hangs up on its panes", async () => {
  await using w = await world({ herdr: true });
  await shows(w, await open(w, "trap 'touch hup; exit' HUP; echo ready; sleep 100 & wait"), "ready");
  await w.stopHerdr("SIGKILL");
  await until(() => existsSync(join(w.repo, "hup")));
});

test("after a restart a tab is a plain shell with its old ids, and can be replaced", async () => {
  await using w = await world({ herdr: true });
  const pane = await open(w, "read", {}, { tab_label: "kept" });
  const old = await paneOf(w, pane);
  await w.stopHerdr();
  await w.startHerdr();

  const restored = await paneOf(w, pane);
  expect(restored.tab_id).toBe(old.tab_id);
  expect(restored.terminal_id).not.toBe(old.terminal_id);
  await shows(w, pane, "$");

  expect(await open(w, "read", {}, { tab_id: old.tab_id })).not.toBe(pane);
  expect((await w.herdr("tab", "list")).tabs.map((tab: Json) => tab.label)).toEqual(["1", "kept"]);
});

test.each(["codex --no-daemon", "gemini"])("%s is found under a parent, named and prompted", async (command) => {
  await using w = await world({ herdr: true });
  const pane = await open(w, `${command}; exit`);
  const { agent } = await until(() => w.api("agent.rename", { target: pane, name: "worker" }));
  expect(command).toStartWith(agent.agent);

  await until(async () => /Ask Codex|Type your message/.test(await w.screen(pane)));
  await until(async () => (await paneOf(w, pane)).agent_status === "idle");
  await w.herdr("agent", "prompt", "worker", w.model.script(bash("touch made", { escalate: true })));
  await until(async () => (await paneOf(w, pane)).agent_status === "blocked");
});
