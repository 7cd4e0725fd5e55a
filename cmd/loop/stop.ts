import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { stopLoop } from "../lib/loops/run";
import { note, print } from "../lib/ui/print";
import { loopArg, runNumber } from "./args";

export default command({
  meta: {
    name: "stop",
    description: "End a loop's runs, with their processes and workers; its schedule stays",
    examples: ["herd loop stop nightly"],
  },
  args: { name: loopArg, run: { type: "string", valueHint: "n", description: "Only this run" }, json: jsonFlag },
  async run({ args: { name, run, json } }) {
    const runs = await stopLoop(name, { run: runNumber(run) });
    print(runs, { json, as: () => runs.map(({ scope, state }) => `${scope} ${state}`).join("\n") });
    if (runs.length === 0 && !json) note(`Nothing was stopped. To stop the schedule: herd loop pause ${name}`);
  },
});
