import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { confirmKill } from "./lib/ui/confirm";
import { note, print } from "./lib/ui/print";
import { workerLines } from "./lib/ui/workers";
import { kill } from "./lib/workers/kill";

export default command({
  meta: {
    name: "kill",
    description: "Stop workers and those under them, and close their tabs",
    examples: ["herd kill fix-auth", "herd kill 'review/*' -y"],
  },
  args: { pattern: patternsArg, yes: { type: "boolean", alias: "y", description: "Do not ask first" }, json: jsonFlag },
  async run({ args }) {
    const stopped = await kill(args.pattern, { confirm: args.yes ? undefined : confirmKill });
    print(stopped, { json: args.json, as: workerLines });
    if (stopped.length === 0 && !args.json) note("No worker was stopped.");
  },
});
