import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Step, say, until, type World, write } from "../support/world.ts";

export const HOSTS = [
  ["in a tab", { herdr: true }],
  ["headless", { herdr: false }],
] as const;

export const reportPath = (w: World, name: string) => join(w.reportDir, `${name}.md`);

/** The two steps with which an agent writes its report and ends its turn. */
export const reports = (w: World, name: string, text: string, status = "done"): Step[] => [
  write(reportPath(w, name), `${text}\nSTATUS: ${status}\n`),
  say("I have reported."),
];

export const view = async (w: World, name: string) => (await w.json("ls", name))[0];

export const result = async (w: World, name: string) => (await w.json("wait", name))[0];

export function reaches(w: World, name: string, state: string) {
  return until(
    async () => {
      const now = await view(w, name);
      return now.state === state && now;
    },
    async () => `${name} to be ${state}: ${JSON.stringify(await view(w, name))}`,
  );
}

export const closes = (w: World, name: string) => until(async () => !(await view(w, name)).open, `${name} to close`);

export const paneOf = async (w: World, name: string) => (await until(async () => (await view(w, name)).pane)).paneId;

export const tabLabels = async (w: World) => (await w.api("tab.list")).tabs.map((tab) => tab.label);

export function shows(w: World, pane: string, text: string) {
  return until(
    async () => (await w.screen(pane)).includes(text),
    async () => `"${text}" on this screen:\n${await w.screen(pane)}`,
  );
}

/** Waits until Claude's turn has ended in that pane. */
export async function rests(w: World, pane: string, lastWords = "I have reported.") {
  await shows(w, pane, lastWords);
  await until(async () => !(await w.screen(pane)).includes("esc to interrupt"));
}

export async function spawn(w: World, name: string, task: string, ...flags: string[]) {
  const { code, stdout, stderr } = await w.run(["herd-spawn", ...flags, name, ".", task]);
  if (code !== 0) throw new Error(`herd-spawn exited with ${code}: ${stderr}`);
  return stdout.trim().split(" ")[1];
}

export const shell = (w: World, name: string, command: string, ...flags: string[]) =>
  spawn(w, name, command, "-k", "shell", ...flags);

/** A command that runs until `release()`, and then prints its name. */
export function latch(w: World, name: string) {
  const path = join(w.home, `latch-${name}`);
  return {
    command: `until [ -e ${path} ]; do sleep 0.05; done; echo ${name}`,
    release: () => writeFileSync(path, ""),
  };
}

/** An executable shell script in a folder that is not on the world's PATH. */
export function script(w: World, name: string, body: string) {
  const dir = join(w.home, "elsewhere");
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return { dir, env: { PATH: `${dir}:${w.env.PATH}` } };
}

export const contents = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");

export async function events(w: World, ...args: string[]) {
  const { stdout } = await w.herd("events", ...args);
  return stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
}

/** The live processes whose command line holds `text`. */
export async function pidsOf(text: string) {
  const lines = (await Bun.$`ps -A -ww -o pid=,stat=,args=`.text()).split("\n");
  return lines
    .filter((line) => line.includes(text) && !/^\s*\d+ Z/.test(line))
    .map((line) => Number.parseInt(line, 10));
}

export const keeperOf = (id: string) => until(async () => (await pidsOf(` keep ${id} `))[0], `the keeper of ${id}`);

/** How many of the conversation's user-side texts hold `text`, as of the script's newest request. */
export const timesGiven = (w: World, mark: string, text = mark) =>
  w.model
    .requests(mark)
    .at(-1)
    ?.texts.filter((each) => each.includes(text)).length;
