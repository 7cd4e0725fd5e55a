import { parseJson } from "../../base/files";
import type { Format, Note } from "../journal";
import type { RequestFields } from "../requests";
import { tokensIn } from "../transcript";
import { apiError } from "./errors";
import { transcriptFolders } from "./home";

type Content = string | { text?: string }[];

interface Payload {
  type?: string;
  id?: string;
  item?: { type: string; content?: Content };
  call_id?: string;
  name?: string;
  arguments?: string;
  input?: string;
  output?: Content;
  response_id?: string;
  usage?: Record<string, number>;
  last_agent_message?: string | null;
  error?: { message: string; codex_error_info?: unknown } | null;
}

export const format: Format = { notes, folders: transcriptFolders };

export function notes(record: unknown): Note[] {
  const { type, payload } = record as { type: string; payload: Payload };
  const id = payload.call_id ?? "";
  switch (type === "event_msg" || type === "response_item" ? payload.type : type) {
    case "session_meta":
      return payload.id ? [{ type: "session", id: payload.id }] : [];
    case "item_completed": {
      const text = textOf(payload.item?.content);
      if (payload.item?.type === "UserMessage") return [{ type: "prompt", text }];
      return payload.item?.type === "AgentMessage" ? [{ type: "response", text }] : [];
    }
    case "function_call":
    case "custom_tool_call": {
      const tool = String(payload.name);
      const command = parseJson<{ cmd?: unknown }>(payload.arguments ?? "")?.cmd;
      const text = typeof command === "string" ? command : String(payload.input ?? payload.arguments ?? "");
      const request: RequestFields = { type: "permission", tool, summary: text };
      return [
        { type: "tool", tool, text },
        { type: "call", id, request },
      ];
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return [
        { type: "result", text: textOf(payload.output) },
        { type: "called", id },
      ];
    case "token_usage_record": {
      const count = (key: string): number => tokensIn(payload.usage, `${key}_tokens`);
      const tokens = { input: count("input"), output: count("output"), cached: count("cached_input") };
      return [{ type: "usage", id: String(payload.response_id), tokens }];
    }
    case "task_complete": {
      const { error, last_agent_message: message } = payload;
      const end = error ? { error: apiError(error.message, error.codex_error_info) } : { message };
      return [{ type: "end", end, final: true }];
    }
    case "turn_aborted":
      return [{ type: "end", end: { interrupted: true }, final: true }];
    default:
      return [];
  }
}

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n");
}
