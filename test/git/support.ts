import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stdoutOf } from "../support/run.ts";
import { until, world } from "../support/world.ts";

/** A world, with short ways to make commits and worktree workers that run shell commands. */
export async function gitWorld(options: Parameters<typeof world>[0] = {}) {
  const w = await world(options);

  function put(path: string, content: string | Uint8Array, mode?: number) {
    const full = resolve(w.repo, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content, { mode });
  }

  /** Returns the new worker's view. A flag `-C` gives the folder. */
  async function begin(name: string, command: string, ...flags: string[]) {
    const [, folder = "."] = flags.includes("-C") ? flags.splice(flags.indexOf("-C"), 2) : [];
    const argv = ["herd", "spawn", "--json", "-k", "shell", "--worktree", ...flags, name, folder, command];
    return JSON.parse(stdoutOf(await w.run(argv), argv));
  }

  const result = async (name: string) => (await w.json("wait", name))[0];

  return {
    ...w,
    put,
    begin,
    result,
    text: (path: string) => readFileSync(resolve(w.repo, path), "utf8"),
    has: (path: string) => existsSync(resolve(w.repo, path)),
    branches: async () => (await w.git("branch", "--format=%(refname:short)")).split("\n"),
    worktrees: async () => (await w.git("worktree", "list")).split("\n").length - 1,

    /** Like `begin`, but returns the result. */
    async work(name: string, command: string, ...flags: string[]) {
      await begin(name, command, ...flags);
      return result(name);
    },

    async again(name: string, command: string) {
      await w.herd("send", name, command);
      return result(name);
    },

    async commit(files: Record<string, string>) {
      for (const [path, content] of Object.entries(files)) put(path, content);
      await w.git("add", "--all");
      await w.git("commit", "--quiet", "--message", `Change ${Object.keys(files).join(", ")}`);
    },

    /** A command that says when it is reached, and then waits to be let go. */
    hold(label: string) {
      const file = join(w.home, label);
      return {
        command: `echo $$ > ${file}.pid; until [ -e ${file}.go ]; do sleep 0.02; done`,
        reached: () => until(() => Number(readFileSync(`${file}.pid`, "utf8"))),
        open: () => put(`${file}.go`, ""),
      };
    },
  };
}

export const outcomes = (results: { name: string; outcome: string }[]) =>
  Object.fromEntries(results.map(({ name, outcome }) => [name, outcome]));
