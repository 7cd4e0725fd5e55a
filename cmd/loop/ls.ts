import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { listLoops, listRuns } from "../lib/loops/list";
import { loopTable, runTable } from "../lib/ui/loops";
import { note, print } from "../lib/ui/print";
import { loopArg } from "./args";

const RECENT = 20;

export default command({
  meta: {
    name: "ls",
    description: "List the loops with their next run and last outcome, or one loop's runs",
    examples: ["herd loop ls", "herd loop ls nightly"],
  },
  args: {
    name: { ...loopArg, required: false },
    all: { type: "boolean", description: `With a name: all its runs, not only the newest ${RECENT}` },
    json: jsonFlag,
  },
  async run({ args: { name, all, json } }) {
    if (name !== undefined) {
      const runs = listRuns(name, { limit: all ? Infinity : RECENT });
      print(runs, { json, as: runTable });
      if (runs.length === 0 && !json) note(`${name} has not run yet.`);
      return;
    }
    const loops = await listLoops();
    print(loops, { json, as: loopTable });
    if (json) return;
    if (loops.length === 0) note("No loops. Make one with: herd loop create");
    const lineless = loops.find(({ state }) => state === "unscheduled");
    if (lineless) note(`An unscheduled loop has no crontab line. Give it one with: herd loop resume ${lineless.name}`);
  },
});
