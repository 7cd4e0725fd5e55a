import { splitWords } from "../../base/words";
import type { Asking } from "../rpc";
import type { Answer } from "../types";

export interface Change {
  path: string;
  diff: string;
  kind?: { move_path?: string | null };
}

export interface Asked {
  itemId?: string;
  reason?: string | null;
  command?: string | null;
  cwd?: string | null;
  networkApprovalContext?: { host: string } | null;
  permissions?: object;
  serverName?: string;
  message?: string;
  _meta?: { tool_params?: object } | null;
  questions?: { id: string; question: string; options?: { label: string }[] | null }[];
}

const decision = (answer: Answer): string => (answer.decision === "allow" ? "accept" : "decline");
const joined = (...lines: unknown[]): string | null => lines.filter(Boolean).join("\n") || null;

/** One of the server's requests. `changes` are those of the item that it names, and `home` is the worker's folder. */
export function asking(method: string, asked: Asked, changes: Change[], home: string): Asking | null {
  const reason = asked.reason && `Reason: ${asked.reason}`;
  const permission = (tool: string, summary: string, ...detail: unknown[]): Asking["request"] => ({
    type: "permission",
    tool,
    summary,
    detail: joined(reason, ...detail),
  });
  switch (method) {
    case "item/commandExecution/requestApproval": {
      const network = asked.networkApprovalContext && `network access to ${asked.networkApprovalContext.host}`;
      const summary = asked.command ? scriptOf(asked.command) : (network ?? "a command");
      const elsewhere = asked.cwd && asked.cwd !== home && `In: ${asked.cwd}`;
      return {
        request: permission("shell", summary, elsewhere, asked.command && network),
        result: (answer) => ({ decision: decision(answer) }),
      };
    }
    case "item/fileChange/requestApproval": {
      const files = changes.flatMap(({ path, kind }) => [path, kind?.move_path]).filter(Boolean);
      return {
        request: permission("apply_patch", `apply_patch ${files.join(" ")}`, ...changes.map(({ diff }) => diff)),
        result: (answer) => ({ decision: decision(answer) }),
      };
    }
    case "item/permissions/requestApproval":
      return {
        request: permission("request_permissions", `request_permissions ${JSON.stringify(asked.permissions)}`),
        result: (answer) => ({ permissions: answer.decision === "allow" ? asked.permissions : {}, scope: "turn" }),
      };
    case "mcpServer/elicitation/request": {
      const input = asked._meta?.tool_params && JSON.stringify(asked._meta.tool_params);
      return {
        request: permission(asked.serverName ?? "mcp", [asked.message, input].filter(Boolean).join(" ")),
        result: (answer) => ({ action: decision(answer), content: answer.decision === "allow" ? {} : null }),
      };
    }
    case "item/tool/requestUserInput": {
      const { questions = [] } = asked;
      const options = questions.flatMap((each) => each.options?.map(({ label }) => label) ?? []);
      return {
        request: { type: "question", summary: questions.map(({ question }) => question).join("\n"), options },
        result: ({ decision, message }) => ({
          answers: Object.fromEntries(
            questions.map(({ id }) => [id, { answers: decision === "reply" ? [message] : [] }]),
          ),
        }),
      };
    }
    default:
      return null;
  }
}

/** What the model wrote, less the system's shell that Codex runs it in. */
function scriptOf(command: string): string {
  if (!/^(\/usr)?\/bin\/(ba|z)?sh -l?c /.test(command)) return command;
  try {
    const [, , script, ...more] = splitWords(command, "a command");
    return script && more.length === 0 ? script : command;
  } catch {
    return command;
  }
}
