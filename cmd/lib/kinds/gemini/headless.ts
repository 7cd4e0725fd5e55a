import { messageOf } from "../../base/errors";
import { Journal, transcriptsIn } from "../journal";
import { answerMessage } from "../message";
import type { RequestFields } from "../requests";
import { type Asking, RpcAgent, RpcError } from "../rpc";
import type { Agent, Launch, Listener, TurnEnd } from "../types";
import { geminiArgv } from "./argv";
import { apiError } from "./errors";
import { Memory } from "./memory";
import { format } from "./transcript";

interface Asked {
  toolCall: { toolCallId: string; title: string };
  options: { optionId: string; kind: string }[];
}

const CANCELLED = { outcome: { outcome: "cancelled" } };

/** Gemini's Agent Client Protocol mode, which can ask for approval as its print mode cannot. */
export function startHeadless(launch: Launch, listener: Listener): Agent {
  const memory = new Memory(launch);
  const calls = new Map<string, RequestFields>();
  const journal = new Journal(launch, listener, format, (note) => {
    memory.noted(note);
    if (note.type === "call") calls.set(note.id, note.request);
  });
  let sessionId = memory.isEmpty ? null : launch.session;
  let found = sessionId !== null;
  let inTurn = false;
  let cancelled = false;
  /** A denial's reason, which goes as the next prompt of what the keeper sees as one turn. */
  let reason: string | null = null;

  const rpc: RpcAgent = new RpcAgent([...geminiArgv(launch), "--acp"], launch, listener, {
    notice() {},
    request(method, params) {
      if (method !== "session/request_permission") return null;
      return cancelled ? { now: CANCELLED } : asking(params as Asked);
    },
  });

  function asking({ toolCall, options }: Asked): Asking {
    catchUp();
    return {
      request: calls.get(toolCall.toolCallId) ?? { type: "permission", summary: toolCall.title },
      result(answer, request) {
        if (answer.message) {
          reason = answerMessage(request, answer);
          cancel();
        }
        const kind = answer.decision === "allow" ? "allow_once" : "reject_once";
        const optionId = options.find((option) => option.kind === kind)?.optionId;
        return optionId ? { outcome: { outcome: "selected", optionId } } : CANCELLED;
      },
    };
  }

  function cancel(): void {
    if (!cancelled) rpc.notify("session/cancel", { sessionId });
    cancelled = true;
  }

  async function open(): Promise<void> {
    await rpc.call("initialize", { protocolVersion: 1, clientCapabilities: {} });
    const place = { cwd: launch.cwd, mcpServers: [] };
    if (sessionId && launch.transcript) {
      await rpc.call("session/load", { ...place, sessionId });
      journal.resume(launch.transcript);
    } else ({ sessionId } = await rpc.call<{ sessionId: string }>("session/new", place));
  }

  function catchUp(): void {
    if (sessionId && !found) {
      const ending = `-${sessionId.slice(0, 8)}.jsonl`;
      const path = transcriptsIn(format.folders(launch)).find((each) => each.endsWith(ending));
      if (!path) return;
      found = true;
      listener.session(sessionId, path);
      journal.follow(path);
    }
    journal.catchUp();
  }

  async function prompt(message: string): Promise<TurnEnd> {
    cancelled = false;
    const params = { sessionId, prompt: [{ type: "text", text: memory.compose(message) }] };
    try {
      const { stopReason } = await rpc.call<{ stopReason: string }>("session/prompt", params);
      if (stopReason === "end_turn") return { remindable: true };
      if (stopReason === "cancelled") return { interrupted: true };
      return { error: { text: `Gemini stopped its turn: ${stopReason}`, transient: false } };
    } catch (error) {
      return { error: apiError(messageOf(error), error instanceof RpcError ? error.code : 0) };
    }
  }

  async function runTurn(first: string): Promise<void> {
    await opened;
    listener.turnStarted(null);
    for (let message: string | null = first; message !== null; ) {
      reason = null;
      const end = await prompt(message);
      calls.clear();
      catchUp();
      message = reason ?? listener.turnEnded(end);
    }
    inTurn = false;
  }

  function send(text: string): void {
    inTurn = true;
    runTurn(text).catch((error) => rpc.abandon(error));
  }

  let isOpen = false;
  const opened = open().then(() => {
    isOpen = true;
  });
  opened.catch((error) => rpc.abandon(error));
  if (launch.prompt !== null) send(launch.prompt);

  return {
    readiness: async () => (inTurn ? "busy" : "ready"),
    send: async (text) => send(text),
    async interrupt() {
      if (!isOpen || !inTurn) return;
      // One that comes before the model is called can be missed, so each call sends another.
      cancelled = false;
      cancel();
      rpc.withdraw(undefined, CANCELLED);
    },
    answer: (request, answer) => rpc.answer(request, answer),
    poll: async () => {},
    catchUp,
    stop: () => rpc.stop(),
  };
}
