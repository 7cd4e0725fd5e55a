import { rmSync } from "node:fs";
import { asHerdError, HerdError } from "../base/errors";
import { serve } from "../base/socket";
import type { Pane } from "../hosts/types";
import { alreadyAnswered } from "../kinds/requests";
import type { Agent } from "../kinds/types";
import { write } from "../store/db";
import { addEvent } from "../store/events";
import { currentTask } from "../store/tasks";
import type { Request, Worker } from "../store/types";
import { type KeeperCall, type KeeperReply, keeperSocket } from "../workers/keeper-line";
import { logFault } from "./log";

export interface Answering {
  worker: Worker;
  agent: Agent;
  pane: Pane | null;
  requests(): Request[];
}

/** Listens for hooks and answers. */
export function serveCalls(
  workerId: string,
  handle: (call: KeeperCall, gone: AbortSignal) => Promise<object | null>,
): Disposable {
  const path = keeperSocket(workerId);
  rmSync(path, { force: true });
  return serve(path, async (request, gone) => {
    let reply: KeeperReply;
    try {
      reply = { result: await handle(JSON.parse(request), gone) };
    } catch (error) {
      const { code, message, hint } = asHerdError(error);
      if (code === "bug") logFault(workerId, error);
      reply = { error: { code, message, hint } };
    }
    return JSON.stringify(reply);
  });
}

/** Answers the very request that the caller saw, or nothing. */
export async function answerCall(
  { worker, agent, pane, requests }: Answering,
  call: Exclude<KeeperCall, { type: "hook" }>,
): Promise<void> {
  // A person may have dealt with it since the last look.
  await agent.poll(true);
  const request = requests().find(({ id }) => id === call.requestId);
  if (!request && call.requestId !== null) throw alreadyAnswered(worker.name);
  if (call.type === "keys") {
    if (!pane)
      throw new HerdError(
        "usage",
        `${worker.name} is headless, so it takes no keys.`,
        "Answer with allow, deny or a reply.",
      );
    if (request?.type === "dialog" && (await agent.readiness()) === "ready") throw alreadyAnswered(worker.name);
    await pane.press(call.keys).catch((error) => {
      throw new HerdError(
        "usage",
        error.message,
        "Keys are herdr's names, such as enter, esc, up, down, tab, y or 1.",
        error,
      );
    });
    for (let looks = 0; looks < 10 && requests().some(({ id }) => id === call.requestId); looks++) {
      await Bun.sleep(100);
      await agent.poll(true);
    }
  } else if (request) {
    await agent.answer(request, call.answer);
  }
  const answer = call.type === "keys" ? { keys: call.keys } : call.answer;
  const taskId = currentTask(worker.id)?.id;
  write(() => addEvent(worker, "answered", { taskId, request: request?.summary ?? null, ...answer, by: call.by }));
}
