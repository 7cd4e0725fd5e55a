import type { Format, Note } from "../journal";
import type { RequestFields } from "../requests";
import { tokensIn } from "../transcript";
import { apiError } from "./errors";
import { transcriptFolders } from "./home";

interface Part {
  text?: string;
  thought?: boolean;
  functionResponse?: { response?: { output?: unknown; error?: unknown } };
}

interface Call {
  id: string;
  name: string;
  args?: Record<string, unknown>;
  status?: string;
}

interface Line {
  sessionId?: string;
  id?: string;
  type?: string;
  content?: string | Part[];
  /** What was typed, where Gemini added the files that it names. */
  displayContent?: string | Part[];
  toolCalls?: Call[];
  tokens?: Record<string, number> | null;
  $rewindTo?: string;
  $patch?: { removeIds?: string[] };
}

const NOT_A_PROMPT = /^\s*($|<(session_context|hook_context|state_snapshot)>|System: )/;
const FINISHED = /^(success|error|cancelled)$/;

export const format: Format = { notes, folders: transcriptFolders };

/** Gemini writes a message out again whenever it changes. */
export function notes(record: unknown, seen: Set<string>): Note[] {
  const line = record as Line;
  const { id, sessionId, tokens } = line;
  const dropped = line.$rewindTo ? [line.$rewindTo] : line.$patch?.removeIds;
  if (dropped) return [{ type: "forgot", ids: dropped }];
  if (!id) return sessionId ? [{ type: "session", id: sessionId }] : [];
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  const found = isNew(id) ? messageNotes(id, line) : [];
  for (const call of line.toolCalls ?? []) {
    const request = requestFor(call);
    if (isNew(call.id)) {
      found.push(
        { type: "tool", tool: String(call.name), text: describe(call) },
        { type: "call", id: call.id, request },
      );
    }
    if (FINISHED.test(call.status ?? "")) found.push({ type: "called", id: call.id });
  }
  if (tokens && isNew(`${id} tokens`)) {
    const output = tokensIn(tokens, "output", "thoughts");
    found.push({
      type: "usage",
      id,
      tokens: { input: tokensIn(tokens, "input"), output, cached: tokensIn(tokens, "cached") },
    });
  }
  return found;
}

function messageNotes(id: string, { type, content = "", displayContent }: Line): Note[] {
  const text = textOf(displayContent ?? content);
  if (type === "error") return [{ type: "end", end: { error: apiError(text) }, final: false }];
  if (type === "info" && /^(Request|User) cancelled/.test(text)) {
    return [{ type: "end", end: { interrupted: true }, final: false }];
  }
  // Content in parts is history that Gemini has written back, and no new reply.
  if (type === "gemini" && typeof content === "string") {
    const end: Note = { type: "end", end: { message: text }, final: false };
    return text === "" ? [end] : [{ type: "response", text }, end];
  }
  if (type !== "user") return [];
  const results = typeof content === "string" ? [] : content.flatMap((part) => part.functionResponse?.response ?? []);
  if (results.length > 0)
    return results.map(({ output, error }) => ({ type: "result", text: String(output ?? error ?? "") }));
  return NOT_A_PROMPT.test(text) ? [] : [{ type: "prompt", id, text }];
}

function textOf(content: string | Part[]): string {
  return typeof content === "string"
    ? content
    : content.map((part) => (part.thought ? "" : (part.text ?? ""))).join("");
}

function describe({ args = {} }: Call): string {
  const main = args.command ?? args.file_path;
  return typeof main === "string" ? main : JSON.stringify(args);
}

function requestFor(call: Call): RequestFields {
  const { name: tool, args = {} } = call;
  if (tool === "ask_user" && Array.isArray(args.questions)) {
    const questions: { question: string; options?: { label: string }[] }[] = args.questions;
    const options = questions.flatMap((each) => each.options?.map(({ label }) => label) ?? []);
    return { type: "question", tool, summary: questions.map(({ question }) => question).join("\n"), options };
  }
  if (tool === "run_shell_command") {
    return { type: "permission", tool, summary: describe(call), detail: args.dir_path ? `In: ${args.dir_path}` : null };
  }
  const { file_path, ...rest } = args;
  const detail = Object.entries(file_path ? rest : {}).map(([key, value]) => `${key}: ${value}`);
  return { type: "permission", tool, summary: `${tool} ${describe(call)}`, detail: detail.join("\n") || null };
}
