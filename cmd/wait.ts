import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { waitAndPrint } from "./lib/ui/waiting";
import { currentCaller } from "./lib/workers/caller";

export default command({
  meta: {
    name: "wait",
    description: "Wait for workers, and print their reports or what they need",
    examples: ["herd-wait", "herd-wait 'review/*' --any --timeout 5m"],
  },
  args: {
    pattern: { ...patternsArg, required: false },
    any: { type: "boolean", description: "Return at the first result" },
    timeout: { type: "string", valueHint: "duration", description: "Stop waiting after this long; the workers go on" },
    json: jsonFlag,
  },
  run: ({ args }) => waitAndPrint({ patterns: args.pattern }, { ...args, caller: currentCaller() }),
});
