import { messageOf } from "../base/errors";
import type { Env } from "../base/paths";
import { describeExit, endGroup, within } from "../base/process";
import { oneLine } from "../base/text";
import { startPiped } from "../kinds/child";

const PATIENCE_MS = 15_000;

export interface Probed {
  version: string | null;
  /** Why there is no version, to follow the program's name in a sentence. */
  failure: string | null;
  /** False if it, or its interpreter, could not even be started. */
  starts: boolean;
}

export function findProgram(name: string, env: Env): string | null {
  return Bun.which(name, { PATH: env.PATH ?? "" });
}

/** Asks a program for its version, and leaves nothing of it running. */
export async function probe(argv: string[], env: Env): Promise<Probed> {
  try {
    // Away from any repository, whose files might make the program run something.
    const child = startPiped([...argv, "--version"], { cwd: "/", env });
    child.process.stdin.end();
    const printed = await within(PATIENCE_MS, Promise.all([child.process.stdout.text(), child.ended]));
    if (!printed) {
      await endGroup(child.process);
      return { version: null, failure: `did not answer --version in ${PATIENCE_MS / 1000} s`, starts: true };
    }
    const { exitCode } = child.process;
    const text = `${printed[0]}\n${child.stderr()}`;
    if (exitCode === 0)
      return { version: /\d+(\.\d+)+(-[\w.]+)?/.exec(text)?.[0] ?? null, failure: null, starts: true };
    const failure = [describeExit(child.process), oneLine(text, 200)].filter(Boolean).join(": ");
    return { version: null, failure, starts: exitCode !== null && exitCode !== 126 && exitCode !== 127 };
  } catch (error) {
    return { version: null, failure: `cannot be started: ${messageOf(error)}`, starts: false };
  }
}

export function versionAt(path: string, { version }: Probed): string {
  return `${version ?? "An unknown version"}, at ${path}`;
}
