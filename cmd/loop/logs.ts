import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { readRunLog } from "../lib/loops/list";
import { printLog } from "../lib/ui/loops";
import { outputLine, toJson } from "../lib/ui/print";
import { loopArg, runNumber } from "./args";

export default command({
  meta: {
    name: "logs",
    description: "Print the output of a loop's newest run",
    examples: ["herd loop logs nightly", "herd loop logs nightly --run 12"],
  },
  args: {
    name: loopArg,
    run: { type: "string", valueHint: "n", description: "That of another run" },
    follow: { type: "boolean", alias: "f", description: "Keep printing until the run has ended" },
    json: { ...jsonFlag, description: "Print JSON, one piece of the output a line" },
  },
  async run({ args: { name, run, follow, json } }) {
    const log = readRunLog(name, { run: runNumber(run), follow });
    if (!json) return printLog(log);
    for await (const text of log) outputLine(toJson({ type: "output", text }));
  },
});
