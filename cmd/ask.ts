import { interruption } from "./lib/base/interruption";
import { oneLine, safeText } from "./lib/base/text";
import { agentFlags, agentOptions, textOrStdin } from "./lib/cli/agent-flags";
import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { withProgress } from "./lib/ui/waiting";
import { ask } from "./lib/workers/ask";

export default command({
  meta: {
    name: "ask",
    description: "Put one question to a headless worker in this folder, and print its answer",
    examples: ['herd ask "Where is the session cookie set?"', "git diff | herd ask -k codex -"],
  },
  args: {
    task: { type: "positional", text: true, description: "The question, or - for stdin" },
    ...agentFlags,
    json: jsonFlag,
  },
  async run({ args }) {
    const task = await textOrStdin(args.task, "task");
    const options = { ...agentOptions(args), signal: interruption() };
    const result = await withProgress((progress) => ask(task, { ...options, ...progress }));
    print(result, { json: args.json, as: ({ report }) => safeText(report ?? "") });
    for (const request of result.denied ?? [])
      note(`Denied, as it needs approval (see --allow): ${oneLine(request, 200)}`);
  },
});
