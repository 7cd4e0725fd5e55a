import { type CommandResult, runCommand } from "../../base/command";
import { formatDuration } from "../../base/duration";
import { messageOf } from "../../base/errors";
import { type Env, privatePath } from "../../base/paths";
import { withoutRedirects } from "../../git/run";
import type { Tree } from "../../git/snapshot";
import type { Worker } from "../../store/types";
import { flagEnvironment } from "../environment";
import { runSetup } from "./prepare";

/** The spawn's own environment is not kept, so a merge uses its caller's, with what the worker had on top. */
export function landingEnvironment(worker: Worker, caller: Env): Env {
  const own = { PWD: worker.cwd, HERD_NAME: worker.name, HERD_DATA_DIR: worker.dataDir };
  return withoutRedirects({ ...caller, ...flagEnvironment(worker.id), ...own, HERD_REPORT_PATH: worker.reportPath });
}

/** Runs the check in the worker's folder, which has all that the set-up installed, within the time limit of its tasks. */
export async function checkMerged(
  worker: Worker,
  tree: Tree,
  { command, changed, signal: stop }: { command: string; changed: boolean; signal?: AbortSignal },
): Promise<CommandResult> {
  const { timeoutMs } = worker.flags;
  const late = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  const signal = AbortSignal.any([stop, late].filter((each) => each !== undefined));
  const options = { cwd: worker.cwd, env: tree.env ?? {}, log: privatePath(worker.id, "check.log"), signal };
  try {
    const result = await runCommand(command, options);
    // The merge may have brought a new dependency.
    const installed = !result.passed && changed && tree.setup && (await runSetup(worker, tree, signal)) === null;
    return installed ? await runCommand(command, options) : result;
  } catch (error) {
    stop?.throwIfAborted();
    const why = late?.aborted ? `It ran past its limit of ${formatDuration(timeoutMs ?? 0)}.` : messageOf(error);
    return { passed: false, output: why };
  }
}
