import { safeText } from "./lib/base/text";
import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { print } from "./lib/ui/print";
import { savedText } from "./lib/ui/results";
import { type Removed, remove } from "./lib/workers/remove";

function removedLine({ name, dataDir, saved }: Removed): string {
  const line = `${name} removed${dataDir ? `; the files that it made stay in ${dataDir}` : ""}`;
  return safeText(saved ? `${line}\n  ${savedText(saved)}` : line);
}

export default command({
  meta: {
    name: "rm",
    description: "Close finished workers, remove their worktrees, and forget them",
    examples: ["herd rm 'review/*'"],
  },
  args: {
    pattern: patternsArg,
    force: {
      type: "boolean",
      alias: "f",
      description: "Also those that are busy, unread or unlanded; unlanded work is saved under a git ref",
    },
    json: jsonFlag,
  },
  async run({ args }) {
    const removed = await remove(args.pattern, { force: args.force });
    print(removed, { json: args.json, as: () => removed.map(removedLine).join("\n") });
  },
});
