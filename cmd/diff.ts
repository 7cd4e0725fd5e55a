import { jsonFlag, nameArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { showDiff } from "./lib/ui/diff";
import { print } from "./lib/ui/print";
import { currentCaller } from "./lib/workers/caller";
import { diff, diffRange } from "./lib/workers/worktrees/diff";

export default command({
  meta: {
    name: "diff",
    description: "Show what a worker has changed in its worktree, committed or not",
    examples: ["herd diff fix-auth", "herd diff fix-auth --stat"],
  },
  args: { name: nameArg, stat: { type: "boolean", description: "Only the files and their counts" }, json: jsonFlag },
  async run({ args: { name, stat, json } }) {
    if (!json) return showDiff(await diffRange(name, currentCaller()), stat);
    print(await diff(name, { stat }), { json, as: String });
  },
});
