import { resolve } from "node:path";
import { trustFolder } from "./agents.ts";
import { herdBinary } from "./binary.ts";
import { installHerdr } from "./herdr/control.ts";
import { furnishHome } from "./home.ts";
import { startModel } from "./model/index.ts";
import type { Json } from "./model/steps.ts";
import { type RunOptions, start as startProcess, stdoutOf } from "./run.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
import { disposer, endLeftovers } from "./teardown.ts";
import { openTerminal, type Pty, type TerminalOptions } from "./terminal.ts";

export * from "./model/index.ts";
export { until } from "./until.ts";

export type World = Awaited<ReturnType<typeof world>>;

const KILL_TIMEOUT_MS = 10_000;

/** A scratch user: a home, a git repository, the agents on a scripted model, and optionally a running herdr. */
export async function world(options: { herdr?: boolean; config?: string } = {}) {
  const herd = await herdBinary();
  const home = makeScratch("herd");
  const model = startModel();
  const { bin, repo, reportDir, env } = furnishHome(home, { modelUrl: model.url, herd, config: options.config });
  const server = options.herdr ? installHerdr({ home, bin, env }) : undefined;
  const terminals: Pty[] = [];

  function place<T extends RunOptions>(given: T) {
    const variables = Object.entries({ ...env, ...given.env }).filter(([, value]) => value !== undefined);
    return { ...given, cwd: resolve(repo, given.cwd ?? "."), env: Object.fromEntries(variables) };
  }

  function herdrServer() {
    if (!server) throw new Error("This world has no herdr. Make it with world({ herdr: true }).");
    return server;
  }

  const start = (argv: string[], given: RunOptions = {}) => startProcess(argv, place(given));
  const run = (argv: string[], given?: RunOptions) => start(argv, given).result;
  const succeed = async (...argv: string[]) => stdoutOf(await run(argv), argv);
  const git = async (...args: string[]) => (await succeed("git", ...args)).trimEnd();

  const dispose = disposer(async () => {
    try {
      const kill = ["herd", "kill", "/**", "-y"];
      await Bun.spawn(kill, { cwd: home, env, stdio: ["ignore", "ignore", "ignore"], timeout: KILL_TIMEOUT_MS }).exited;
    } catch {
      // A test may have removed herd; the sweep below ends its workers all the same.
    }
    await server?.stop();
    for (const terminal of terminals) terminal.close();
    await endLeftovers(home);
    model.stop();
    removeScratch(home);
  });

  try {
    await git("init", "--quiet");
    await git("add", ".");
    await git("commit", "--quiet", "--message", "Start");
    await server?.start();
    Object.assign(env, await server?.enter(repo));
  } catch (error) {
    await dispose();
    throw error;
  }

  return {
    home,
    repo,
    env,
    bin,
    reportDir,
    model,
    start,
    run,
    /** Trimmed stdout. Throws if git fails. */
    git,
    herd: (...args: string[]) => run(["herd", ...args]),

    /** Parsed stdout, whatever the exit code. */
    async json(verb: string, ...args: string[]): Promise<Json> {
      const { code, stdout, stderr } = await run(["herd", verb, "--json", ...args]);
      try {
        return JSON.parse(stdout);
      } catch {
        throw new Error(`herd ${verb} --json exited with ${code} and printed no JSON:\n${stdout}${stderr}`);
      }
    },

    /** The reply's `result`, or the text of a command that prints no JSON. Throws if herdr fails. */
    async herdr(...args: string[]): Promise<Json> {
      const stdout = await succeed("herdr", ...args);
      if (args[1] === "read" || !stdout.startsWith("{")) return stdout;
      const reply = JSON.parse(stdout);
      return reply.result ?? reply;
    },

    /** A call on herdr's socket. Throws an error with herdr's `code`. */
    api: (method: string, params?: Json) => herdrServer().call(method, params),

    async screen(paneId: string, format: "text" | "ansi" = "text"): Promise<string> {
      return (await herdrServer().call("pane.read", { pane_id: paneId, source: "visible", format })).read.text;
    },

    startHerdr: () => herdrServer().start(),
    stopHerdr: (signal?: NodeJS.Signals) => herdrServer().stop(signal),
    trust: (dir: string) => trustFolder(home, resolve(repo, dir)),

    terminal(argv: string[], given: Partial<TerminalOptions> = {}) {
      const terminal = openTerminal(argv, place(given));
      terminals.push(terminal);
      return terminal;
    },

    [Symbol.asyncDispose]: dispose,
  };
}
