import { sizeOf } from "../../base/tail";
import { Journal } from "../journal";
import { answerMessage } from "../message";
import { RpcAgent, type RpcId } from "../rpc";
import type { Agent, Launch, Listener, TurnEnd } from "../types";
import { apiError } from "./errors";
import { type Asked, asking, type Change } from "./permissions";
import { type Settings, serverLaunch } from "./thread";
import { format } from "./transcript";

interface Notice {
  threadId?: string;
  requestId?: RpcId;
  item?: { type: string; id: string; text?: string; changes?: Change[] };
  turn?: { id: string; status: string; error?: { message: string; codexErrorInfo?: unknown } | null };
}

/** `codex app-server`, which can ask for approval as `codex exec` cannot. It is this worker's alone, and no daemon. */
export function startHeadless(launch: Launch, listener: Listener): Agent {
  const server = serverLaunch(launch);
  const journal = new Journal(launch, listener, format);
  const changes = new Map<string, Change[]>();
  let threadId = launch.session;
  let unsaved: string | null = null;
  let turnId: string | null = null;
  let message: string | null = null;
  let inTurn = false;

  const rpc: RpcAgent = new RpcAgent(server.argv, launch, listener, {
    notice: (method, params) => receive(method, (params ?? {}) as Notice),
    request(method, params) {
      const asked = params as Asked;
      const open = asking(method, asked, changes.get(asked.itemId ?? "") ?? [], launch.cwd);
      if (!open) return null;
      return {
        request: open.request,
        async result(answer, request) {
          // A refusal has no place for a reason. Steered in first, it reaches the model along with the refusal.
          if (answer.decision === "deny" && answer.message) {
            const steer = { threadId, expectedTurnId: turnId, input: input(answerMessage(request, answer)) };
            await rpc.call("turn/steer", steer).catch(() => {});
          }
          return open.result(answer, request);
        },
      };
    },
  });

  async function open(): Promise<void> {
    await rpc.call("initialize", { clientInfo: { name: "herd", version: "1" } });
    rpc.notify("initialized");
    const { config } = await rpc.call<{ config: Settings }>("config/read", { cwd: launch.cwd });
    const params = { ...server.thread(config), ...(threadId && { threadId, excludeTurns: true }) };
    const method = threadId ? "thread/resume" : "thread/start";
    const { thread } = await rpc.call<{ thread: { id: string; path: string | null } }>(method, params);
    if (threadId && thread.path) journal.resume(thread.path);
    else unsaved = thread.path;
    threadId = thread.id;
  }

  function catchUp(): void {
    // There is nothing to resume until the first turn has been written down.
    if (threadId && unsaved && sizeOf(unsaved) > 0) {
      listener.session(threadId, unsaved);
      journal.follow(unsaved);
      unsaved = null;
    }
    journal.catchUp();
  }

  function send(text: string): void {
    inTurn = true;
    opened.then(() => rpc.call("turn/start", { threadId, input: input(text) })).catch((error) => rpc.abandon(error));
  }

  function receive(method: string, { threadId: from, requestId, item, turn }: Notice): void {
    if (method === "serverRequest/resolved" && requestId !== undefined) rpc.withdraw(requestId);
    if (method === "item/started" && item?.changes) changes.set(item.id, item.changes);
    if (method === "item/completed" && item) changes.delete(item.id);
    // Its subagents have threads of their own.
    if (from !== threadId) return;
    if (method === "item/completed" && item?.type === "agentMessage") message = item.text ?? null;
    if (method === "turn/started" && turn) {
      [inTurn, turnId, message] = [true, turn.id, null];
      listener.turnStarted(null);
    }
    if (method === "turn/completed" && turn) {
      [inTurn, turnId] = [false, null];
      catchUp();
      const reminder = listener.turnEnded(endOf(turn, message));
      if (reminder !== null) send(reminder);
    }
  }

  const opened = open();
  opened.catch((error) => rpc.abandon(error));
  if (launch.prompt !== null) send(launch.prompt);

  return {
    readiness: async () => (inTurn ? "busy" : "ready"),
    send: async (text) => send(text),
    // It is refused if the turn has just ended, which is as good.
    interrupt: async () => void (turnId && rpc.call("turn/interrupt", { threadId, turnId }).catch(() => {})),
    answer: (request, answer) => rpc.answer(request, answer),
    poll: async () => {},
    catchUp,
    stop: () => rpc.stop(),
  };
}

const input = (text: string): object[] => [{ type: "text", text }];

function endOf({ status, error }: NonNullable<Notice["turn"]>, message: string | null): TurnEnd {
  if (status === "interrupted") return { interrupted: true };
  return error ? { error: apiError(error.message, error.codexErrorInfo) } : { message, remindable: true };
}
