import { EXIT_CODES } from "../lib/base/errors";
import { interruption } from "../lib/base/interruption";
import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { readRunLog } from "../lib/loops/list";
import type { LoopRun } from "../lib/loops/records";
import { runLoop, runScheduled } from "../lib/loops/run";
import { printLog, runLine } from "../lib/ui/loops";
import { note, print } from "../lib/ui/print";
import { loopArg } from "./args";

const CODES: Partial<Record<LoopRun["state"], number>> = {
  done: 0,
  timeout: EXIT_CODES.timeout,
  skipped: EXIT_CODES.conflict,
};

export default command({
  meta: { name: "run", description: "Run a loop now, and show its output", examples: ["herd loop run nightly"] },
  args: {
    name: loopArg,
    scheduled: { type: "boolean", description: "For a scheduler: print nothing, and do nothing while it is paused" },
    json: jsonFlag,
  },
  async run({ args: { name, scheduled, json } }) {
    const signal = interruption();
    let shown: Promise<void> | undefined;
    const show = ({ run }: LoopRun): void => {
      // A reader that has gone, as after `| head`, is no reason to abandon the run.
      shown = printLog(readRunLog(name, { run, follow: true })).catch(() => {});
    };
    const run = await (scheduled
      ? runScheduled(name, { signal })
      : runLoop(name, { signal, onRecord: json ? undefined : show }));
    await shown;
    if (json) print(run, { json, as: String });
    else if (run && !scheduled) note(runLine(run));
    signal.throwIfAborted();
    return run ? (CODES[run.state] ?? EXIT_CODES.failed) : 0;
  },
});
