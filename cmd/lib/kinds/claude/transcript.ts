import { sizeOf } from "../../base/tail";
import { followTranscript } from "../transcript";
import type { Entry, Launch, Listener } from "../types";
import { findTranscript } from "./home";
import { describeInput, type ToolInput } from "./permissions";

interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: ToolInput;
  content?: string | Block[];
}

interface Line {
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

function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function textOf(blocks: Block[]): string {
  return blocks.map((block) => block.text ?? "").join("\n");
}

export interface Session {
  /** Names the conversation, which changes at `/clear`. */
  is(id: string, transcript?: string): void;
  catchUp(): void;
}

/** Passes a conversation's id and transcript to the listener, once Claude has stored something to resume. */
export function trackSession(launch: Launch, listener: Listener, prompted?: (text: string) => void): Session {
  let id = launch.session;
  let path = launch.transcript;
  let read = path ? followTranscript(path, parse, sizeOf(path)) : null;
  return {
    is(session, transcript) {
      if (session === id) return;
      [id, path, read] = [session, transcript ?? null, null];
    },
    catchUp() {
      if (id && !read) {
        path ??= findTranscript(id, launch.cwd, launch.env);
        if (!path || sizeOf(path) === 0) return;
        listener.session(id, path);
        read = followTranscript(path, parse);
      }
      const entries = [...(read?.() ?? [])];
      for (const entry of entries) if (entry.type === "prompt") prompted?.(entry.text);
      listener.entries(entries);
    },
  };
}
