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

export function parse(record: unknown): Entry[] {
  const { type, isMeta, message } = record as Line;
  if (!message || isMeta || (type !== "user" && type !== "assistant")) return [];
  const entries = blocksOf(message.content).flatMap((block): Entry[] => {
    if (block.type === "text") return [{ type: type === "user" ? "prompt" : "response", text: textOf([block]) }];
    if (block.type === "tool_result") return [{ type: "result", text: textOf(blocksOf(block.content)) }];
    if (block.type !== "tool_use") return [];
    return [{ type: "tool", tool: String(block.name), text: describeInput(block.input ?? {}) }];
  });
  if (message.id && message.usage) {
    const count = (key: string): number => Number(message.usage?.[key]) || 0;
    const cached = count("cache_read_input_tokens");
    const input = count("input_tokens") + count("cache_creation_input_tokens") + cached;
    entries.push({ type: "usage", id: message.id, tokens: { input, output: count("output_tokens"), cached } });
  }
  return entries;
}

export function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function textOf(blocks: Block[]): string {
  return blocks.map((block) => block.text ?? "").join("\n");
}
