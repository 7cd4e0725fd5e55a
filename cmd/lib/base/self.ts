import { join } from "node:path";

/** The commands that are also installed under a name of their own. */
export const LINKED_VERBS = ["up", "spawn", "wait"];

export const PROGRAMS = ["herd", ...LINKED_VERBS.map((verb) => `herd-${verb}`)];

// Read at start: after an upgrade replaces the file, the system's record of this process's path is no longer a path.
const executable = process.execPath;

// herd runs inside other people's repositories. Bun would load the current folder's .env, run its bunfig.toml's preload,
// and let its tsconfig.json's `paths` replace herd's imports. bin/herd has the same flags.
const IGNORE_CURRENT_FOLDER = ["--no-env-file", "--config=/dev/null", "--tsconfig-override=/dev/null"];

/** The argv that runs this herd with `args`. */
export function herdArgv(...args: string[]): string[] {
  if (Bun.isStandaloneExecutable) return [executable, ...args];
  return [executable, ...IGNORE_CURRENT_FOLDER, join(import.meta.dir, "../../herd.ts"), ...args];
}
