import type { Pane } from "../../hosts/types";
import type { Request } from "../../store/types";
import { fitMessage } from "../message";
import { alreadyAnswered } from "../requests";
import { Tab } from "../tab";
import type { Agent, Launch, Listener } from "../types";
import { claudeArgv, HOOK_WAITS, pluginFlag, workerRules } from "./argv";
import { apiError } from "./errors";
import { finishedCalls } from "./finished-calls";
import { decisionFor, requestFor, type ToolInput } from "./permissions";
import { look } from "./screen";
import { trackSession } from "./session";

export interface HookPayload {
  hook_event_name: string;
  session_id: string;
  transcript_path: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: ToolInput;
  last_assistant_message?: string;
  error?: string;
  background_tasks?: { command?: string; description?: string }[];
}

interface Pending {
  request: Request;
  input: ToolInput;
  since: number;
  settle(decision: object | null): void;
}

/** Turns that Claude starts for itself pass through the same hook as prompts. */
const NOT_A_PROMPT =
  /^\s*(<(task-notification|system-reminder|(local-)?command-)|\[SYSTEM NOTIFICATION|\[Request interrupted)/;

export function startInTab(launch: Launch, pane: Pane, listener: Listener): Agent {
  // When a person allows a call in the tab, its hook is never told.
  const settleFinished = finishedCalls((tool, input, at) => {
    const { summary } = requestFor(tool, input);
    [...pending].find((open) => open.request.summary === summary && open.since < at)?.settle(null);
  });
  const session = trackSession(launch, listener, (line, entries) => {
    settleFinished(line);
    // Hooks can be switched off. The transcript then says when a turn starts, and the screen when it ends.
    for (const entry of hooked ? [] : entries) if (entry.type === "prompt") startTurn(entry.text);
  });
  const pending = new Set<Pending>();
  let hooked = false;

  const tab = new Tab(launch, pane, listener, {
    argv: argvFor(launch, session.is),
    look,
    announcesTurns: () => hooked,
  });

  function startTurn(prompt: string): void {
    tab.turnStarted(NOT_A_PROMPT.test(prompt) ? null : prompt);
  }

  function awaitAnswer(payload: HookPayload, gone: AbortSignal): Promise<object | null> {
    const input = payload.tool_input ?? {};
    const { promise, resolve } = Promise.withResolvers<object | null>();
    const open: Pending = {
      request: requestFor(payload.tool_name ?? "", input),
      input,
      since: Date.now(),
      settle(decision) {
        if (pending.delete(open)) tab.withdraw(open.request);
        resolve(decision && { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } });
      },
    };
    pending.add(open);
    tab.announce(open.request);
    gone.addEventListener("abort", () => open.settle(null));
    return promise;
  }

  function endTurn(payload: HookPayload): object | null {
    const message = payload.last_assistant_message ?? null;
    const background = payload.background_tasks?.map((task) => task.command ?? task.description ?? "a task") ?? [];
    // A subagent in the background may still be waiting for its answer.
    if (background.length === 0) for (const open of pending) open.settle(null);
    const failed = payload.hook_event_name === "StopFailure";
    const reminder = tab.turnEnded(
      failed ? { error: apiError(payload.error, message ?? "API error") } : { message, background, remindable: true },
    );
    return reminder === null ? null : { decision: "block", reason: reminder };
  }

  return {
    readiness: () => tab.readiness(),
    send: (text) => tab.send(fitMessage(text, "paste", launch.dataDir)),
    interrupt: () => tab.interrupt(),
    catchUp: session.catchUp,
    stop: () => tab.stop(),

    async poll(active) {
      if (active || tab.inTurn || !hooked) await tab.poll();
    },

    async answer(request, answer) {
      session.catchUp();
      const open = [...pending].find((each) => each.request.id === request.id);
      if (!open) throw alreadyAnswered(launch.name);
      open.settle(decisionFor(answer, open.input));
    },

    async hook(raw, gone) {
      const payload = raw as HookPayload;
      hooked = true;
      session.is(payload.session_id, payload.transcript_path);
      switch (payload.hook_event_name) {
        case "UserPromptSubmit":
          startTurn(payload.prompt ?? "");
          return null;
        case "PermissionRequest":
          return awaitAnswer(payload, gone);
        case "Stop":
        case "StopFailure":
          return endTurn(payload);
        default:
          return null;
      }
    },
  };
}

function argvFor(launch: Launch, sessionIs: (id: string) => void): string[] {
  const hook = [{ argv: launch.hookArgv }];
  const plugin = pluginFlag(launch, {
    UserPromptSubmit: hook,
    PermissionRequest: [{ argv: launch.hookArgv, timeout: HOOK_WAITS }],
    Stop: hook,
    StopFailure: hook,
  });
  const argv = [...claudeArgv(launch, workerRules(launch)), plugin];
  if (!launch.session && !launch.flags.args.some((arg) => /^(-c|-r|--continue|--resume|--session-id)(=|$)/.test(arg))) {
    // Hooks can be switched off, and then this is the only way to know the conversation.
    const id = crypto.randomUUID();
    sessionIs(id);
    argv.push(`--session-id=${id}`);
  }
  return launch.prompt === null ? argv : [...argv, "--", fitMessage(launch.prompt, "argument", launch.dataDir)];
}
