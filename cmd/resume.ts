import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { workerLines } from "./lib/ui/workers";
import { resume } from "./lib/workers/resume";

export default command({
  meta: {
    name: "resume",
    description: "Reopen closed workers with their conversation and flags, and carry on",
    examples: ["herd resume fix-auth", "herd resume '**'"],
  },
  args: { pattern: patternsArg, json: jsonFlag },
  async run({ args }) {
    const resumed = await resume(args.pattern);
    print(resumed, { json: args.json, as: workerLines });
    if (resumed.length === 0 && !args.json)
      note("None of those was cut short by accident. Name a worker to resume it anyway.");
  },
});
