import { oneLine, shellQuote } from "../../base/text";
import type { Outcome } from "./merge";

/** Why a worker does not land now. `outcome` takes the name that the caller knows it by. */
export class Skip extends Error {
  constructor(readonly outcome: (name: string) => Outcome) {
    super("A worker was skipped.");
  }
}

const NAMED_FILES = 10;

const sendLine = (name: string, text: string): string => `herd send ${name} ${shellQuote(text)}`;

export function refused(detail: string, next: (name: string) => string, more: Partial<Outcome> = {}): Skip {
  return new Skip((name) => ({ outcome: "refused", detail, next: next(name), ...more }));
}

/** A refusal that the worker itself can cure. */
export function needsWorker(detail: string, request: string, more: Partial<Outcome> = {}): Skip {
  return refused(detail, (name) => sendLine(name, request), more);
}

/** `prepared` says that the conflict is in the worker's folder, as it is not after a dry run. */
export function conflict(target: string, files: string[], prepared: boolean): Skip {
  const listed = files.slice(0, NAMED_FILES).map((file) => oneLine(file, 200));
  const request =
    `${target} has been merged into your folder, with conflicts in: ${listed.join(", ")}` +
    `${files.length > NAMED_FILES ? " and more (see git status)" : ""}. ` +
    "Resolve them so that both changes are kept, and leave no conflict marker. You need not commit.";
  return new Skip((name) => ({
    outcome: "conflict",
    detail: `It conflicts with ${target}.`,
    files,
    next: prepared ? sendLine(name, request) : null,
  }));
}

export function checkFails(target: string, command: string, output: string): Skip {
  const request = `${target} has been merged into your folder, and this check now fails. Fix the cause: ${command}`;
  return new Skip((name) => ({
    outcome: "check",
    detail: `Its check fails once it is merged with ${target}.`,
    output: `$ ${command}\n${output}`,
    next: sendLine(name, request),
  }));
}

export function inTheWay(target: string, files: string[]): Skip {
  const detail = `The checkout of ${target} has uncommitted changes in files that it changes too.`;
  return refused(detail, (name) => `Commit or stash them, then run: herd merge ${name}`, { files });
}
