import { tokensIn } from "../transcript";
import type { Entry } from "../types";
import { describeInput, type ToolInput } from "./permissions";

interface Block {
  type: string;
  id?: string;
  tool_use_id?: string;
  text?: string;
  name?: string;
  input?: ToolInput;
  content?: string | Block[];
}

export interface Line {
  timestamp?: string;
  type?: string;
  isMeta?: boolean;
  message?: { id?: string; content?: string | Block[]; usage?: Record<string, number> };
}

/** Claude adds this reply itself when it resumes a conversation that ends in a prompt. */
const FILLER = "No response requested.";

export function parse(record: unknown): Entry[] {
  const { type, isMeta, message } = record as Line;
  if (!message || isMeta || (type !== "user" && type !== "assistant")) return [];
  const entries = blocksOf(message.content).flatMap((block): Entry[] => {
    if (block.text === FILLER) return [];
    if (block.type === "text") return [{ type: type === "user" ? "prompt" : "response", text: textOf([block]) }];
    if (block.type === "tool_result") return [{ type: "result", text: textOf(blocksOf(block.content)) }];
    if (block.type !== "tool_use") return [];
    return [{ type: "tool", tool: String(block.name), text: describeInput(block.input ?? {}) }];
  });
  if (message.id && message.usage) {
    const cached = tokensIn(message.usage, "cache_read_input_tokens");
    const input = tokensIn(message.usage, "input_tokens", "cache_creation_input_tokens") + cached;
    const output = tokensIn(message.usage, "output_tokens");
    entries.push({ type: "usage", id: message.id, tokens: { input, output, cached } });
  }
  return entries;
}

export function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function textOf(blocks: Block[]): string {
  return blocks.map((block) => block.text ?? "").join("\n");
}
