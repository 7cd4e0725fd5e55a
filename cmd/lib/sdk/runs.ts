import { realpathSync, statSync } from "node:fs";
import { loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { expandPath } from "../base/paths";
import { plural } from "../base/text";
import { write } from "../store/db";
import { isSweepDue, records } from "../store/records";
import { type Caller, forgetRun, holdRun, isEndedRun, runOwner } from "../workers/caller";
import { kill } from "../workers/kill";
import { randomId } from "../workers/names";
import { settle } from "../workers/settle";
import { hasEnded } from "../workers/state";
import { deleteJournal, recordedValues } from "./journal";
import { newestAttempt, type Step, taskOf } from "./replay";

/** One `herd run`, with all its resumes. */
export interface WorkflowRun {
  id: string;
  /** Stands for the folder and the scope that it was run in. */
  place: string;
  file: string;
  args: string[];
  startedAt: number;
  /** Whether it has exited with 0. */
  finished: boolean;
}

const runs = records<WorkflowRun>("workflow-runs");
const keyOf = ({ place, id }: WorkflowRun): string => `${place}/${id}`;

/** A new run, held by this process. With `restart`, what a broken run of the same workflow left running is stopped. */
export async function newRun(file: string, args: string[], restart: boolean, caller: Caller): Promise<WorkflowRun> {
  const run = {
    id: randomId(),
    place: placeOf(caller),
    file: workflowFile(file),
    args,
    startedAt: Date.now(),
    finished: false,
  };
  await settle();
  const busy = deadTwins(run).flatMap((twin) => (twin.finished ? [] : busyWorkers(twin)));
  if (busy.length > 0 && !restart) {
    throw new HerdError(
      "conflict",
      `The last run of ${file} was cut short, and has ${plural(busy.length, "unfinished worker")}.`,
      "Carry on with herd run --resume, or stop that work and start again with herd run --restart.",
    );
  }
  if (busy.length > 0) await kill(busy, { caller });
  holdRun(run.id);
  return run;
}

/** The newest run from this folder, of that file and with those arguments if they are given. Now held by this process. */
export function lastRun(file: string | undefined, args: string[], caller: Caller): WorkflowRun {
  const path = file && workflowFile(file);
  const [run] = runs
    .list(`${placeOf(caller)}/`)
    .filter((each) => (!path || each.file === path) && (args.length === 0 || Bun.deepEquals(each.args, args)))
    .sort((a, b) => b.startedAt - a.startedAt);
  if (!run) {
    const what = file ? `No run of ${[file, ...args].join(" ")}` : "No workflow";
    throw new HerdError(
      "not_found",
      `${what} has started any work from this folder, so there is nothing to resume.`,
      "Go to the folder that it was run in, or run it without --resume.",
    );
  }
  workflowFile(run.file);
  if (!holdRun(run.id)) {
    throw new HerdError("conflict", `The last run of ${run.file} is still going.`, "Wait for it, or end it first.");
  }
  return run;
}

/** Makes it the run that `--resume` finds, in place of earlier ones of the same workflow. */
export function saveRun(run: WorkflowRun): void {
  write(() => {
    for (const old of [...deadTwins(run), ...expired()]) {
      deleteJournal(old.id);
      runs.delete(keyOf(old));
      forgetRun(old.id);
    }
    runs.set(keyOf(run), run);
  });
}

export function isSaved(run: WorkflowRun): boolean {
  return runs.get(keyOf(run)) !== null;
}

function deadTwins(run: WorkflowRun): WorkflowRun[] {
  const same = ({ id, file, args }: WorkflowRun): boolean =>
    id !== run.id && file === run.file && Bun.deepEquals(args, run.args);
  return runs.list(`${run.place}/`).filter((each) => same(each) && isEndedRun(runOwner(each.id)));
}

function expired(): WorkflowRun[] {
  if (!isSweepDue("workflows")) return [];
  const before = Date.now() - loadConfig().retention;
  return runs.list().filter(({ id, startedAt }) => startedAt < before && isEndedRun(runOwner(id)));
}

function busyWorkers({ id }: WorkflowRun): string[] {
  const steps = recordedValues(id).filter((value): value is Step => typeof (value as Step)?.worker === "string");
  const tasks = steps.flatMap((step) => taskOf(step) ?? []).map(newestAttempt);
  return [...new Set(tasks.filter((task) => !hasEnded(task)).map(({ workerId }) => workerId))];
}

function placeOf({ cwd, scope }: Caller): string {
  return Bun.hash(JSON.stringify([cwd, scope])).toString(36);
}

function workflowFile(given: string): string {
  const path = expandPath(given);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isFile() && /\.[cm]?[jt]sx?$/.test(path)) return realpathSync(path);
  if (!found)
    throw new HerdError("not_found", `There is no file ${path}.`, "Start a workflow with: herd scaffold flow");
  throw new HerdError(
    "usage",
    `${path} is not a TypeScript or JavaScript file.`,
    "Give one, such as flow/workflow.ts.",
  );
}
