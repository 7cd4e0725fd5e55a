import type { Call } from "./protocol.ts";
import type { Agent, ToolStep } from "./steps.ts";

type Toolbox = { [S in Exclude<ToolStep, { type: "tool" }> as S["type"]]: (step: S) => Call };

// Agents echo a command's description back as user-side text, so it must never hold the command, and its markers.
const description = "step";

const TOOLBOXES: Record<Agent, Toolbox> = {
  claude: {
    bash: ({ command, background }) => call("Bash", { command, description, run_in_background: background }),
    write: ({ path, content }) => call("Write", { file_path: path, content }),
    read: ({ path }) => call("Read", { file_path: path }),
    ask: (step) => call("AskUserQuestion", { questions: [{ ...choice(step), multiSelect: false }] }),
  },
  codex: {
    bash: ({ command, escalate, background }) =>
      call("exec_command", {
        cmd: command,
        yield_time_ms: background ? 250 : 30_000,
        ...(escalate && { sandbox_permissions: "require_escalated", justification: description }),
      }),
    write: ({ path, content }) => call("apply_patch", addFilePatch(path, content)),
    read: ({ path }) => call("exec_command", { cmd: `cat ${Bun.$.escape(path)}` }),
    ask: ({ question, options }) => call("request_user_input_async", { questions: [{ title: question, options }] }),
  },
  gemini: {
    bash: ({ command, background }) => call("run_shell_command", { command, description, is_background: background }),
    write: ({ path, content }) => call("write_file", { file_path: path, content }),
    read: ({ path }) => call("read_file", { file_path: path }),
    ask: (step) => call("ask_user", { questions: [{ ...choice(step), type: "choice" }] }),
  },
  opencode: {
    bash: ({ command }) => call("bash", { command, description }),
    write: ({ path, content }) => call("write", { filePath: path, content }),
    read: ({ path }) => call("read", { filePath: path }),
    ask: (step) => call("question", { questions: [choice(step)] }),
  },
};

export function toolCall(agent: Agent, step: ToolStep): Call {
  return step.type === "tool" ? call(step.name, step.input) : TOOLBOXES[agent][step.type](step as never);
}

const call = (name: string, input: unknown): Call => ({ name, input });

function choice({ question, options }: { question: string; options: string[] }) {
  return { question, header: "Question", options: options.map((label) => ({ label, description: label })) };
}

function addFilePatch(path: string, content: string) {
  const lines = content.replace(/\n$/, "").split("\n");
  return ["*** Begin Patch", `*** Add File: ${path}`, ...lines.map((line) => `+${line}`), "*** End Patch"].join("\n");
}
