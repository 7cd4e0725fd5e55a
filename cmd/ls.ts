import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { workerTable } from "./lib/ui/workers";
import { list } from "./lib/workers/list";

export default command({
  meta: {
    name: "ls",
    description: "List everyone's workers; * marks unread news",
    examples: ["herd ls", "herd ls 'review/**' --all"],
  },
  args: {
    pattern: { type: "positional", required: false, description: "A name, id or pattern", completes: "workers" },
    all: { type: "boolean", description: "Closed workers too" },
    json: jsonFlag,
  },
  async run({ args: { pattern, all, json } }) {
    const workers = await list(pattern, { all, texts: json });
    print(workers, { json, as: workerTable });
    if (workers.length === 0 && !json) note(all ? "No workers." : "No open workers. --all lists closed ones too.");
  },
});
