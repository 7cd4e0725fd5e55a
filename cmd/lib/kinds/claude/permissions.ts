import type { Request } from "../../store/types";
import { newRequest } from "../requests";
import type { Answer } from "../types";

export type ToolInput = Record<string, unknown>;

interface Question {
  question: string;
  options?: { label: string }[];
}

/** The command, the file, or else all of the input. */
export function describeInput(input: ToolInput): string {
  const main = input.command ?? input.file_path ?? input.notebook_path;
  return typeof main === "string" ? main : JSON.stringify(input);
}

export function requestFor(tool: string, input: ToolInput): Request {
  if (tool === "AskUserQuestion") {
    const questions = questionsOf(input);
    return newRequest({
      type: "question",
      tool,
      summary: questions.map(({ question }) => question).join("\n"),
      options: questions.flatMap(({ options = [] }) => options.map(({ label }) => label)),
    });
  }
  const isShell = tool === "Bash" && typeof input.command === "string";
  const { file_path, notebook_path, ...rest } = input;
  const file = file_path ?? notebook_path;
  if (isShell) {
    const summary = describeInput(input);
    return newRequest({
      type: "permission",
      tool,
      summary,
      detail: input.dangerouslyDisableSandbox ? UNSANDBOXED : null,
    });
  }
  if (typeof file !== "string")
    return newRequest({ type: "permission", tool, summary: `${tool} ${JSON.stringify(input)}` });
  const detail = Object.entries(rest).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return newRequest({ type: "permission", tool, summary: `${tool} ${file}`, detail: detail.join("\n") || null });
}

const UNSANDBOXED = "It asks to run this outside its sandbox.";

/** The same object answers a hook and print mode's control request. */
export function decisionFor({ decision, message }: Answer, input: ToolInput): object {
  if (decision === "deny") return { behavior: "deny", message: message ?? "The request was denied." };
  if (decision === "allow") return { behavior: "allow", updatedInput: input };
  const answers = Object.fromEntries(questionsOf(input).map(({ question }) => [question, message]));
  return { behavior: "allow", updatedInput: { ...input, answers } };
}

function questionsOf(input: ToolInput): Question[] {
  return Array.isArray(input.questions) ? input.questions : [];
}
