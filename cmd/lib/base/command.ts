import type { Env } from "./paths";
import { describeExit, endGroup, startLogged } from "./process";
import { sizeOf, tail } from "./tail";
import { lastLines } from "./text";

export interface CommandResult {
  passed: boolean;
  /** The end of its output, and how it ended if that was badly. */
  output: string;
}

const LINES_KEPT = 60;
const BYTES_READ = 64 * 1024;

/** Runs a user's command line, such as a check, and leaves no process behind. All its output is in the file `log`. */
export async function runCommand(
  command: string,
  options: { cwd: string; env: Env; log: string; signal?: AbortSignal },
): Promise<CommandResult> {
  options.signal?.throwIfAborted();
  const child = startLogged(["/bin/sh", "-c", "--", command], options);
  const stop = (): Promise<void> => endGroup(child.process);
  options.signal?.addEventListener("abort", stop);
  await child.ended;
  options.signal?.removeEventListener("abort", stop);
  options.signal?.throwIfAborted();
  const end = Buffer.concat([...tail(options.log, Math.max(0, sizeOf(options.log) - BYTES_READ)).chunks()]);
  const output = lastLines(end.toString(), LINES_KEPT);
  const passed = child.process.exitCode === 0;
  return { passed, output: passed ? output : `${output}\n(It ${describeExit(child.process)}.)`.trimStart() };
}
