import * as toolkit from "../index";
import { openJournal } from "./journal";
import { saveRun, type WorkflowRun } from "./runs";
import { beginSession, caller } from "./session";

/** Runs the file as this process's main program. */
export async function runWorkflow(run: WorkflowRun, resumed: boolean): Promise<void> {
  const save = (): void => saveRun({ ...run, startedAt: Date.now(), finished: false });
  // A run that starts nothing, as after a typing mistake, leaves the one before it to be resumed.
  beginSession({ runId: run.id, journal: openJournal(run.id, save), args: run.args, resumed });
  if (resumed) save();
  process.env.HERD_OWNER = caller().owner;
  process.argv.splice(1, Infinity, run.file, ...run.args);
  // This is what `import.meta.main` goes by.
  Object.assign(Bun, { main: run.file });
  Bun.plugin({
    name: "herd-toolkit",
    setup: (build) => void build.module("herd-toolkit", () => ({ loader: "object", exports: { ...toolkit } })),
  });
  await import(run.file);
}
