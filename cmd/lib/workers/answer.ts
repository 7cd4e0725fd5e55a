import { HerdError } from "../base/errors";
import { oneLine } from "../base/text";
import type { Answer } from "../kinds/types";
import { currentTask } from "../store/tasks";
import type { Request, Worker } from "../store/types";
import { type Caller, type CallerOption, currentCaller, requireAuthority } from "./caller";
import { checkText } from "./create";
import { findWorker } from "./find";
import { callKeeper, type KeeperCall, keeperSocket } from "./keeper-line";
import { nameIn } from "./names";
import { answerCommands, describeRequest, isQuoteOf } from "./quote";
import { send } from "./send";
import { settle } from "./settle";
import { freshView, type WorkerView } from "./view";

export interface AnswerOptions {
  /** The request, as `herd-wait` quotes it. If that is not what is open, nothing is answered. */
  expect?: string;
  /** With `deny`: why, for the agent. */
  message?: string;
}

const ANSWER_MS = 30_000;

/** `reply` is `allow`, `deny`, or the answer to a question. */
export async function answer(
  name: string,
  reply: string,
  options: AnswerOptions & CallerOption = {},
): Promise<WorkerView> {
  const { caller = currentCaller(), expect, message = null } = options;
  checkText(reply, "answer");
  const worker = await target(name, caller);
  const word = reply.trim().toLowerCase();
  const given: Answer =
    word === "allow" || word === "deny" ? { decision: word, message } : { decision: "reply", message: reply };
  if (message !== null && given.decision !== "deny") {
    throw new HerdError("usage", "--message goes only with deny.", `To tell it more, follow with herd send ${name}.`);
  }
  const task = currentTask(worker.id);
  if (task?.state === "question" && task.requests.length === 0 && expect === undefined) {
    return send(worker.id, [reply, message].filter(Boolean).join(": "), { caller });
  }
  const request = pick(worker, expect, caller);
  const fitting = { permission: ["allow", "deny"], question: ["reply", "deny"], dialog: [], draft: [] }[request.type];
  if (!fitting.some((decision) => decision === given.decision)) {
    throw new HerdError(
      "usage",
      `${worker.name} ${describeRequest(request)}, which "${oneLine(reply, 40)}" does not answer.`,
      `Try: ${answerCommands(nameIn(caller.scope, worker.name), request).join("  or  ")}`,
    );
  }
  return deliver(worker, { type: "answer", requestId: request.id, answer: given, by: caller.owner });
}

/** For a dialog that herd can only show. Keys are herdr's names, such as `down`, `enter`, `esc` and `1`. */
export async function pressKeys(
  name: string,
  keys: string[],
  options: Pick<AnswerOptions, "expect"> & CallerOption = {},
): Promise<WorkerView> {
  const { caller = currentCaller(), expect } = options;
  const worker = await target(name, caller);
  if (keys.length === 0)
    throw new HerdError("usage", "--keys needs at least one key.", "For example: --keys down enter");
  // A stalled worker may be showing something that herd could not recognise as a dialog.
  const unrecognised = currentTask(worker.id)?.state === "stalled" && expect === undefined;
  const requestId = unrecognised ? null : pick(worker, expect, caller).id;
  return deliver(worker, { type: "keys", requestId, keys, by: caller.owner });
}

async function target(name: string, caller: Caller): Promise<Worker> {
  await settle();
  const worker = findWorker(name, caller);
  requireAuthority(caller, worker);
  return worker;
}

async function deliver(worker: Worker, call: KeeperCall): Promise<WorkerView> {
  await callKeeper(keeperSocket(worker.id), call, ANSWER_MS);
  return freshView(worker);
}

function pick(worker: Worker, expect: string | undefined, caller: Caller): Request {
  const open = currentTask(worker.id)?.requests ?? [];
  const name = nameIn(caller.scope, worker.name);
  const [first] = open;
  if (!first)
    throw new HerdError(
      "conflict",
      `${worker.name} has no open request, so nothing was answered.`,
      `See how it stands: herd ls ${name}`,
    );
  const match =
    expect === undefined ? (open.length === 1 ? first : undefined) : open.find((request) => isQuoteOf(request, expect));
  if (match) return match;
  const problem =
    expect === undefined
      ? `${worker.name} has ${open.length} open requests, so --expect must say which`
      : `${worker.name} ${describeRequest(first)}, which is not exactly what --expect says`;
  throw new HerdError(
    "conflict",
    `${problem}. Nothing was answered.`,
    `See each request, with its command: herd-wait ${name}`,
  );
}
