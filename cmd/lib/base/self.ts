import { join } from "node:path";

// Read at start: after an upgrade replaces the file, the system's record of this process's path is no longer a path.
const executable = process.execPath;

/** The argv that runs this herd with `args`. From source, Bun is kept from reading the current folder's files. */
export function herdArgv(...args: string[]): string[] {
  if (Bun.isStandaloneExecutable) return [executable, ...args];
  return [executable, "--no-env-file", "--config=/dev/null", join(import.meta.dir, "../../herd.ts"), ...args];
}
