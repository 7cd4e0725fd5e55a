import { allFlag, filterArg, jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { noWorkers, workerTable } from "./lib/ui/workers";
import { list } from "./lib/workers/list";

export default command({
  meta: {
    name: "ls",
    description: "List everyone's workers; * marks unread news",
    examples: ["herd ls", "herd ls 'review/**' --all"],
  },
  args: {
    pattern: filterArg,
    all: allFlag,
    json: jsonFlag,
  },
  async run({ args: { pattern, all, json } }) {
    const workers = await list(pattern, { all, texts: json });
    print(workers, { json, as: workerTable });
    if (workers.length === 0 && !json) note(noWorkers(all));
  },
});
