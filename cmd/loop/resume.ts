import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { resumeLoop } from "../lib/loops/manage";
import { printSchedule } from "../lib/ui/loops";
import { loopArg } from "./args";

export default command({
  meta: { name: "resume", description: "Put a loop back on its schedule", examples: ["herd loop resume nightly"] },
  args: { name: loopArg, json: jsonFlag },
  run: async ({ args }) => printSchedule(await resumeLoop(args.name), args.json),
});
