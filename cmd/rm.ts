import { safeText } from "./lib/base/text";
import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { print } from "./lib/ui/print";
import { type Removed, remove } from "./lib/workers/remove";

function removedLine({ name, dataDir }: Removed): string {
  return safeText(`${name} removed${dataDir ? `; the files that it made stay in ${dataDir}` : ""}`);
}

export default command({
  meta: { name: "rm", description: "Close finished workers and forget them", examples: ["herd rm 'review/*'"] },
  args: {
    pattern: patternsArg,
    force: { type: "boolean", alias: "f", description: "Also those that are busy, or whose result is unread" },
    json: jsonFlag,
  },
  async run({ args }) {
    const removed = await remove(args.pattern, { force: args.force });
    print(removed, { json: args.json, as: () => removed.map(removedLine).join("\n") });
  },
});
