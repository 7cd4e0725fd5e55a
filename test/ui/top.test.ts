import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ask, bash, say, until, world, write } from "../support/world.ts";

const [DOWN, END, ESC] = ["\x1b[B", "\x1b[F", "\x1b"];
const DONE = say("Finished.\nSTATUS: done");

function open(w, argv = ["herd", "top"], options = {}) {
  const terminal = w.terminal(argv, { cols: 80, rows: 24, ...options });
  const matches = (wanted) =>
    typeof wanted === "string" ? terminal.screen().includes(wanted) : wanted.test(terminal.screen());
  const shows = (wanted) =>
    until(
      () => matches(wanted),
      () => `${wanted} in:\n${terminal.screen()}`,
    );
  return {
    ...terminal,
    shows,
    press(keys, wanted) {
      terminal.type(keys);
      return shows(wanted);
    },
  };
}

const shell = (w, name, command, ...flags) => w.herd("spawn", "-k", "shell", ...flags, name, ".", command);
const stateOf = async (w, name) => (await w.json("ls", name))[0];

test("an approval given from top reaches Claude Code in its tab, and so do a denial and an answer", async () => {
  await using w = await world({ herdr: true });
  const steps = [bash("git tag allowed"), bash("git tag denied"), ask("Which colour?", ["red", "blue"]), DONE];
  const mark = w.model.script(...steps);
  await w.herd("spawn", "tagger", ".", `Tag it ${mark}`);
  const top = open(w);
  await top.shows(/1 needs you[\s\S]*>!tagger +blocked +claude .*Allow\? git tag allowed/);
  await top.press("a", /│ git tag allowed\nIn the folder:\n│ ~\/proj\n[\s\S]*y allow/);
  await top.press("y", "Allow? git tag denied");
  await top.press("n", "Why (optional)");
  await top.press("One tag is enough\r", "Asks: Which colour?");
  expect((await w.model.seen(mark, 3)).lastText).toContain("One tag is enough");
  await top.press("sblue\r", /tagger +done[\s\S]*Its report:\n│ Finished\./);
  expect((await w.model.seen(mark, 4)).lastText).toContain("blue");
  expect(await w.git("tag")).toBe("allowed");
});

test("an approval needs the request's end on the screen, and never lands on the one that replaced it", async () => {
  await using w = await world();
  const path = join(w.home, "outside.txt");
  const long = `${Array.from({ length: 60 }, (_, line) => `line ${line}`).join("\n")}\nhid\u200bden\x1b[8m`;
  await w.herd("spawn", "writer", ".", w.model.script(write(path, long), write(path, "second"), DONE));
  const top = open(w);
  await top.shows("Allow? Write");
  await top.press("ay", "Read to the end");
  await top.press("y ", "(22-42 of");
  await top.press(END, /hid\\u\{200b\}den\\u001b\[8m[\s\S]*y allow/);
  expect(existsSync(path)).toBe(false);

  await w.herd("answer", "writer", "deny");
  await until(async () => (await stateOf(w, "writer")).requests?.[0].detail.includes("second"));
  await top.shows("no longer open");
  await top.press("y", "nothing was answered");
  expect((await stateOf(w, "writer")).state).toBe("blocked");
  await top.press("a", /content: second[\s\S]*y allow/);
  await top.press("y", /writer +done/);
  expect(readFileSync(path, "utf8")).toBe("second");
});

test("top moves, filters, sends and kills, and leaves the results unread", async () => {
  await using w = await world();
  await shell(w, "quick", "echo first answer");
  await shell(w, "slow", "echo still going; sleep 60");
  await shell(w, "slow/after", "true", "--after", "slow");
  const top = open(w);
  await top.shows(/> quick +done[\s\S]*│ first answer/);
  await top.press("secho second answer\r", "│ second answer");
  await top.press(DOWN, /> slow +working[\s\S]*│ still going/);
  await top.press("/QUEUED\r", /NOW\n> slow\/after +queued.*\n──/);
  await top.press(ESC, /quick[\s\S]*> slow\/after/);
  await top.press("k", "> slow ");
  await top.press("x", "Kill slow and 1 worker under it? (y/n)");
  await top.press("\r", "q quit");
  top.paste("xy");
  await top.press("?", "This help");
  expect((await stateOf(w, "slow")).state).toBe("working");
  await top.press("qx", "(y/n)");
  await top.press("y", "Killed slow");
  await top.press("c", /slow +failed.*\n.*slow\/after +failed/);
  expect(await stateOf(w, "quick")).toMatchObject({ unread: true });
});

test("a worktree's branch is listed, and d shows its diff", async () => {
  await using w = await world();
  await shell(w, "editor", "echo added >> README.md", "--worktree");
  await shell(w, "plain", "true");
  const top = open(w, ["herd", "top"], { cols: 100 });
  await top.shows(/BRANCH[\s\S]*> editor +done .*herd\/editor/);
  await top.press("d", /1 file changed[\s\S]*│ \+added/);
  await top.press("qjd", "plain has no worktree");
});

test("the panel shows a tab's screen, and t goes to that tab", async () => {
  await using w = await world({ herdr: true });
  await shell(w, "server", "echo listening on $((3000 + 1)); sleep 60");
  const top = open(w);
  await top.shows("│ listening on 3001");
  top.type("t");
  const { pane } = await stateOf(w, "server");
  await until(async () => (await w.api("pane.get", { pane_id: pane.paneId })).pane.focused);
});

test("a worker's escape codes do nothing, and wide characters keep the columns through a resize", async () => {
  await using w = await world();
  writeFileSync(join(w.repo, "out"), `\x1b]0;owned\x07\x1b[2J\x1b[?1049l\u009b2Jred\n${"日本語".repeat(40)}end\n`);
  await shell(w, "wide", `cat out # ${"表".repeat(60)}`, "--wait");
  const top = open(w);
  await top.shows(/表…\n── wide: done[\s\S]*\n┆ 日本語日本語end\n|┆ [日本語]+end\n/);
  expect(top.title()).toBe("");
  top.resize(160, 30);
  await top.shows(/NOW +── wide: done/);
  const bars = top.screen().match(/^.*(?=[│┆])/gm) ?? [];
  expect(new Set(bars.map((before) => Bun.stringWidth(before)))).toEqual(new Set([94]));
  top.resize(20, 4);
  await top.shows(/^Too small. q quits./);
  top.resize(40, 10);
  await top.shows(/> wide +done[\s\S]*q quit\n$/);
});

test.each([
  ["q", (top) => top.type("q"), 0],
  ["Ctrl-C", (top) => top.type("\x03"), 0],
  ["SIGTERM", (_, pid) => process.kill(pid, "SIGTERM"), 143],
  ["SIGQUIT", (_, pid) => process.kill(pid, "SIGQUIT"), 131],
])("the terminal is as it was after %s", async (_, end, code) => {
  await using w = await world();
  const script = `echo before; a=$(stty -g); sh -c 'echo $$ >pid; exec herd top'; echo "exit $?"; [ "$a" = "$(stty -g)" ] && echo same`;
  const top = open(w, ["sh", "-c", script]);
  await top.shows("No workers yet");
  end(top, Number(readFileSync(join(w.repo, "pid"), "utf8")));
  await top.shows(new RegExp(`^before\nexit ${code}\nsame\n$`));
});

test("Ctrl-Z gives the shell its screen back, fg takes it again, and a hang-up ends top", async () => {
  await using w = await world();
  const top = open(w, ["bash", "-i"]);
  await top.press("sh -c 'echo $$ >pid; exec herd top'\r", "No workers yet");
  await top.press("\x1a", /exec herd top[\s\S]*Stopped/);
  await top.press("fg\r", "No workers yet");
  await top.press("?", "This help");
  const alone = open(w);
  await alone.shows("No workers yet");
  await alone.press("\x1a?", "This help");
  top.close();
  await until(async () => (await w.run(["sh", "-c", "kill -0 $(cat pid)"])).code !== 0);
});

test("piped, top prints the tree once", async () => {
  await using w = await world();
  await shell(w, "lead", "herd-spawn -k shell one . 'sleep 60'; herd-spawn -k shell two . 'sleep 60'; sleep 60");
  await until(async () => (await w.json("ls")).length === 3);
  const { code, stdout } = await w.herd("top");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^ +NAME +STATE +KIND +TIME +TOKENS +NOW\n +lead .*\n +├ one .*\n +└ two .*sleep 60\n$/);
  expect((await w.json("top", "lead/*")).map(({ name }) => name)).toEqual(["lead/one", "lead/two"]);
  expect((await w.herd("top", "laed")).code).toBe(6);
});
