import { parseJson } from "../../base/files";
import { describeExit, endGroup, within } from "../../base/process";
import { streamLines } from "../../base/tail";
import type { Request } from "../../store/types";
import { startPiped } from "../child";
import { alreadyAnswered } from "../requests";
import type { Agent, Launch, Listener, TurnEnd } from "../types";
import { claudeArgv, workerRules } from "./argv";
import { apiError } from "./errors";
import { isTrusted } from "./home";
import { decisionFor, requestFor, type ToolInput } from "./permissions";
import { trackSession } from "./session";

interface Output {
  type: string;
  subtype?: string;
  session_id?: string;
  request_id?: string;
  request?: { subtype: string; tool_name?: string; input?: ToolInput };
  error?: string;
  result?: string;
  errors?: string[];
  is_error?: boolean;
  terminal_reason?: string;
  tasks?: { description?: string }[];
}

const PRINT_MODE = [
  "--print",
  "--verbose",
  "--input-format=stream-json",
  "--output-format=stream-json",
  "--permission-prompt-tool=stdio",
];

/** Print mode with its JSON streams, which carry turns and requests. So it needs no hook. */
export function startHeadless(launch: Launch, listener: Listener): Agent {
  // Print mode shows no trust dialog, and would run the folder's hooks and MCP servers unasked.
  const ownSources = launch.flags.args.some((arg) => arg.startsWith("--setting-sources"));
  const distrust = ownSources || isTrusted(launch.cwd, launch.env) ? [] : ["--setting-sources=user"];
  const child = startPiped([...claudeArgv(launch, workerRules(launch)), ...PRINT_MODE, ...distrust], launch);
  const session = trackSession(launch, listener);
  const pending = new Map<string, { request: Request; input: ToolInput }>();
  let inTurn = false;
  let errorCode: string | undefined;
  let background: string[] = [];

  const write = (message: object): void => child.write(`${JSON.stringify(message)}\n`);

  function publish(): void {
    listener.requests(
      [...pending.values()].map(({ request }) => request),
      null,
    );
  }

  function send(text: string): void {
    inTurn = true;
    write({ type: "user", message: { role: "user", content: text } });
  }

  function endOf(result: Output): TurnEnd {
    if (result.terminal_reason?.startsWith("aborted")) return { interrupted: true };
    if (!result.is_error) return { message: result.result ?? null, background, remindable: true };
    return { error: apiError(errorCode, result.result ?? result.errors?.join("\n") ?? "API error") };
  }

  function receive(output: Output): void {
    const id = output.request_id ?? "";
    if (output.type === "system" && output.subtype === "init") {
      inTurn = true;
      if (output.session_id) session.is(output.session_id);
      listener.turnStarted(null);
    } else if (output.type === "system" && output.subtype === "background_tasks_changed") {
      background = output.tasks?.map((task) => task.description ?? "a task") ?? [];
    } else if (output.type === "assistant") {
      errorCode = output.error;
    } else if (output.type === "control_request" && output.request?.subtype === "can_use_tool") {
      const input = output.request.input ?? {};
      pending.set(id, { request: requestFor(output.request.tool_name ?? "", input), input });
      publish();
    } else if (output.type === "control_request") {
      write({ type: "control_response", response: { subtype: "error", request_id: id, error: "Not supported" } });
    } else if (output.type === "control_cancel_request") {
      if (pending.delete(id)) publish();
    } else if (output.type === "result") {
      inTurn = false;
      const reminder = listener.turnEnded(endOf(output));
      if (reminder !== null) send(reminder);
    }
  }

  const reading = (async () => {
    for await (const line of streamLines(child.process.stdout)) {
      const output = parseJson<Output>(line);
      if (output) receive(output);
    }
  })();
  child.ended.then(async () => {
    await within(100, reading);
    listener.exited(describeExit(child.process), child.stderr());
  });
  if (launch.prompt !== null) send(launch.prompt);

  return {
    readiness: async () => (inTurn ? "busy" : "ready"),
    send: async (text) => send(text),
    interrupt: async () =>
      write({ type: "control_request", request_id: crypto.randomUUID(), request: { subtype: "interrupt" } }),
    poll: async () => {},
    catchUp: session.catchUp,
    stop: () => endGroup(child.process),

    async answer(request, answer) {
      const [id, open] = [...pending].find(([, each]) => each.request.id === request.id) ?? [];
      if (!id || !open) throw alreadyAnswered(launch.name);
      const response = decisionFor(answer, open.input);
      write({ type: "control_response", response: { subtype: "success", request_id: id, response } });
      pending.delete(id);
      publish();
    },
  };
}
