import { oneLine, shellQuote } from "../../base/text";
import { kindOf } from "../../kinds";
import type { Worker } from "../../store/types";
import type { Outcome } from "./merge";

/** Words for the caller: the name that it knows the worker by, and how it can have a request carried out. */
export type Wording<T> = (name: string, ask: (request: string) => string) => T;

/** Why a worker does not land now. */
export class Skip extends Error {
  constructor(readonly outcome: Wording<Outcome>) {
    super("A worker was skipped.");
  }
}

const NAMED_FILES = 10;

/** A shell worker would run the request as a command, so there the caller must do the work. */
export function howToAsk({ kind, cwd }: Worker, name: string, request: string): string {
  if (kindOf(kind).reportsBy !== "output") return `herd send ${name} ${shellQuote(request)}`;
  return `Put that right in ${cwd}, and then run: herd send ${name} true`;
}

export function refused(detail: string, next: Wording<string>, more: Partial<Outcome> = {}): Skip {
  return new Skip((name, ask) => ({ outcome: "refused", detail, next: next(name, ask), ...more }));
}

/** A refusal that the worker itself can cure. */
export function needsWorker(detail: string, request: string, more: Partial<Outcome> = {}): Skip {
  return refused(detail, (_, ask) => ask(request), more);
}

/** `prepared` says that the conflict is in the worker's folder, as it is not after a dry run. */
export function conflict(target: string, files: string[], prepared: boolean): Skip {
  const listed = files.slice(0, NAMED_FILES).map((file) => oneLine(file, 200));
  const request =
    `${target} has been merged into your folder, with conflicts in: ${listed.join(", ")}` +
    `${files.length > NAMED_FILES ? " and more (see git status)" : ""}. ` +
    "Resolve them so that both changes are kept, and leave no conflict marker. You need not commit.";
  return new Skip((_, ask) => ({
    outcome: "conflict",
    detail: `It conflicts with ${target}.`,
    files,
    next: prepared ? ask(request) : null,
  }));
}

export function checkFails(target: string, command: string, output: string): Skip {
  const request = `${target} has been merged into your folder, and this check now fails. Fix the cause: ${command}`;
  return new Skip((_, ask) => ({
    outcome: "check",
    detail: `Its check fails once it is merged with ${target}.`,
    output: `$ ${command}\n${output}`,
    next: ask(request),
  }));
}

export function inTheWay(target: string, files: string[]): Skip {
  const detail = `The checkout of ${target} has uncommitted changes in files that it changes too.`;
  return refused(detail, (name) => `Commit or stash them, then run: herd merge ${name}`, { files });
}
