import { relative } from "node:path";
import { HerdError } from "./lib/base/errors";
import { SIGNAL_EXITS } from "./lib/base/interruption";
import { shellQuote } from "./lib/base/text";
import { command } from "./lib/cli/command";
import { isSaved, lastRun, newRun, saveRun, type WorkflowRun } from "./lib/sdk/runs";
import { runWorkflow } from "./lib/sdk/workflow";
import { printError } from "./lib/ui/errors";
import { note } from "./lib/ui/print";
import { currentCaller, forgetRun } from "./lib/workers/caller";

export default command({
  meta: {
    name: "run",
    description: "Run a TypeScript workflow, which can import herd-toolkit with nothing installed",
    examples: ["herd run flow/workflow.ts", "herd run review.ts src -- --strict", "herd run --resume"],
  },
  args: {
    file: { type: "positional", required: false, description: "The workflow", completes: "files" },
    args: { type: "positional", required: false, multiple: true, description: "Its arguments; put flags after --" },
    resume: { type: "boolean", description: "Reuse the results and running workers of the last run from this folder" },
    restart: { type: "boolean", description: "First stop the workers that a broken run left going" },
  },
  strayHint: "The workflow's own flags go after --.",
  // The workflow may have called its main function without awaiting it. To await `beforeExit` instead would not do:
  // under a top-level await, Bun also waits for unreferenced children, and so for every open keeper.
  lingers: true,
  async run({ args: { file, args, resume, restart } }) {
    if (resume ? restart : file === undefined) {
      const problem = resume ? "--resume and --restart do not go together." : "herd run needs <file>.";
      throw new HerdError("usage", problem, "See herd run --help");
    }
    const caller = currentCaller();
    const run = resume ? lastRun(file, args, caller) : await newRun(file ?? "", args, restart, caller);
    if (resume) note(`${run.finished ? "Replaying the finished run of" : "Resuming"} ${commandOf(run)}`);

    process.on("exit", (code) => closeRun(run, code));
    process.on("uncaughtException", crash).on("unhandledRejection", crash);
    for (const [signal, code] of Object.entries(SIGNAL_EXITS)) {
      // A workflow that listens for the signal decides for itself.
      process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(code));
    }
    await runWorkflow(run, resume).catch(crash);
  },
});

function commandOf({ file, args }: WorkflowRun): string {
  const dashes = args.some((word) => word.startsWith("-")) ? ["--"] : [];
  const near = relative(".", file);
  return [near.startsWith("..") ? file : near, ...dashes, ...args].map(shellQuote).join(" ");
}

function closeRun(run: WorkflowRun, code: number): void {
  if (!isSaved(run)) forgetRun(run.id);
  else if (code === 0) saveRun({ ...run, startedAt: Date.now(), finished: true });
  else note(`Its results are kept, and any workers go on. To carry on: herd run --resume ${commandOf(run)}`);
}

/** A workflow's own error is not a bug in herd, and is shown as Bun would show it. */
function crash(error: unknown): never {
  if (error instanceof HerdError) process.exit(printError(error, false));
  console.error(error);
  process.exit(1);
}
