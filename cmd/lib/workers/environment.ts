import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { HerdError } from "../base/errors";
import { readJson, writePrivate } from "../base/files";
import { configHome, type Env, homeDir, isDirectory, privatePath, stateDir } from "../base/paths";
import { withoutLaunchVariables } from "../kinds/launch-variables";
import { write } from "../store/db";
import type { Worker } from "../store/types";
import { getWorker } from "../store/workers";

// An environment holds secrets, so it stays out of the store. The caller's waits in a private file until the launch.
// `--env` values are flags, which a resume must repeat, so theirs lasts as long as the worker.
const CALLER_FILE = "caller-env.json";
const FLAGS_FILE = "flag-env.json";

const TERMINAL =
  /^(HERDR_.*|TERM|TERMINFO|COLORTERM|TERM_(PROGRAM|SESSION).*|LC_TERMINAL.*|TMUX|TMUX_PANE|STY|ZELLIJ.*|(KITTY|WEZTERM|ITERM|GHOSTTY|ALACRITTY|KONSOLE)_.*|VTE_VERSION|WT_SESSION|WINDOWID|(SSH|GPG)_TTY|LINES|COLUMNS)$/;
const CONVERSATION =
  /^(AI_AGENT|CLAUDECODE|CLAUDE_(PID|EFFORT|PROJECT_DIR|PLUGIN_.*|ENV_FILE)|CLAUDE_CODE_((SESSION|CHILD|MESSAGING|PERSONS|STARTER)_.*|ENTRYPOINT|EXECPATH|SSE_PORT)|CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX.*)|GEMINI_(CLI|SESSION_ID|CLI_NO_RELAUNCH)|OPENCODE|OPENCODE_PID|HERD_(ID|NAME|OWNER|SCOPE|DATA_DIR|REPORT_PATH)|OLDPWD|_)$/;

function filtered(env: Env, keep: (name: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));
}

/** Holds a mark for each saved environment, until its worker is known to have been recorded. */
const marksDir = (): string => join(stateDir(), "saving");

/** Call it in the transaction that opens the worker. */
export function saveEnvironment(workerId: string, caller: Env, flags: Env = {}): void {
  writePrivate(join(marksDir(), workerId), "");
  const inherited = filtered(
    withoutLaunchVariables(caller),
    (name) => !TERMINAL.test(name) && !CONVERSATION.test(name),
  );
  writePrivate(privatePath(workerId, CALLER_FILE), JSON.stringify(inherited));
  if (Object.keys(flags).length > 0) writePrivate(privatePath(workerId, FLAGS_FILE), JSON.stringify(flags));
}

export function discardEnvironment(workerId: string): void {
  rmSync(privatePath(workerId, CALLER_FILE), { force: true });
}

/** A command that was killed before its commit leaves an environment that no keeper will take. */
export function discardStrayEnvironments(): void {
  for (const id of isDirectory(marksDir()) ? readdirSync(marksDir()) : []) {
    const unmark = (): void => rmSync(join(marksDir(), id), { force: true });
    if ((getWorker(id)?.phase ?? "closed") !== "closed") {
      unmark();
      continue;
    }
    // With the write lock, its transaction has ended one way or the other.
    write(() => {
      const worker = getWorker(id);
      if (!worker) rmSync(privatePath(id), { recursive: true, force: true });
      if (worker?.phase === "closed") discardEnvironment(id);
      unmark();
    });
  }
}

/** For the keeper: the caller's environment, in the keeper's own terminal. */
export function takeEnvironment(worker: Worker): Env {
  const caller = readJson<Env>(privatePath(worker.id, CALLER_FILE));
  discardEnvironment(worker.id);
  if (!caller) {
    throw new HerdError(
      "environment",
      "The environment saved for its launch is gone.",
      `Run herd resume /${worker.name}`,
    );
  }
  const own = { HERD_HOME: stateDir(), HERD_ID: worker.id, PWD: worker.cwd };
  const task = { HERD_NAME: worker.name, HERD_DATA_DIR: worker.dataDir, HERD_REPORT_PATH: worker.reportPath };
  return {
    ...caller,
    ...filtered(process.env, (name) => TERMINAL.test(name)),
    PATH: withHerd(caller.PATH ?? "/usr/bin:/bin"),
    ...flagEnvironment(worker.id),
    ...own,
    ...(!worker.head && task),
  };
}

/** The worker's `--env` values. */
export function flagEnvironment(workerId: string): Env {
  return readJson<Env>(privatePath(workerId, FLAGS_FILE)) ?? {};
}

/** All that a keeper itself needs: the store and the settings. */
export function keeperEnvironment(): Record<string, string> {
  return { HOME: homeDir(), PATH: process.env.PATH ?? "", HERD_HOME: stateDir(), XDG_CONFIG_HOME: configHome() };
}

/** herd may have been run by its full path, and the agent will call it by name. */
function withHerd(path: string): string {
  return Bun.isStandaloneExecutable && !Bun.which("herd", { PATH: path })
    ? `${path}:${dirname(process.execPath)}`
    : path;
}
