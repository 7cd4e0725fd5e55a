import { HerdError } from "../base/errors";
import { decode } from "../base/files";
import { LIMITS } from "../base/limits";
import { textTooLong } from "../workers/create";
import type { AgentOptions } from "../workers/flags";
import type { Args, Parsed } from "./command";

/** The flags that choose and set up an agent, shared by `spawn` and `ask`. */
export const agentFlags = {
  kind: {
    type: "string",
    alias: "k",
    description: "The agent: claude (default), codex, gemini, shell, …",
    completes: "kinds",
  },
  args: { type: "string", alias: "a", description: "The agent's own arguments, in place of the kind's defaults" },
  model: { type: "string", alias: "m", description: "The model" },
  effort: { type: "string", description: "How hard the model thinks, such as low or high" },
  role: { type: "string", description: "Append roles/<role>/prompt.md to the system prompt" },
  allow: {
    type: "string",
    multiple: true,
    valueHint: "rule",
    description: "A permission rule, such as 'Bash(npm test:*)'; repeatable",
  },
  env: { type: "string", multiple: true, valueHint: "K=V", description: "A variable for the agent; repeatable" },
  timeout: { type: "string", valueHint: "duration", description: "Fail the task after this long: 90s, 25m, 2h" },
} as const satisfies Args;

export function agentOptions({
  kind,
  args,
  model,
  effort,
  role,
  allow,
  env,
  timeout,
}: Parsed<typeof agentFlags>): AgentOptions {
  return { kind, args, model, effort, role, allow, timeout, env: Object.fromEntries(env.map(variable)) };
}

function variable(pair: string): [string, string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(pair) ?? [];
  if (name !== undefined && value !== undefined) return [name, value];
  // What was given may be a secret, so it is not repeated.
  throw new HerdError("usage", "--env takes a name, =, and a value.", "For example: --env PORT=3001");
}

/** The argument itself, or stdin if it is `-`. */
export async function textOrStdin(text: string, what: string): Promise<string> {
  if (text !== "-") return text;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of Bun.stdin.stream()) {
    bytes += chunk.length;
    if (bytes > LIMITS.taskBytes) throw textTooLong(what);
    chunks.push(chunk);
  }
  const input = decode(Buffer.concat(chunks));
  if (!input.includes("\0")) return input.replaceAll("\r\n", "\n");
  throw new HerdError("usage", `The ${what} on stdin is not UTF-8 text.`, "Save it as UTF-8, not UTF-16.");
}
