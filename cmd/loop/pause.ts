import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { pauseLoop } from "../lib/loops/manage";
import { note, print } from "../lib/ui/print";
import { loopArg } from "./args";

export default command({
  meta: { name: "pause", description: "Take a loop off its schedule", examples: ["herd loop pause nightly"] },
  args: { name: loopArg, json: jsonFlag },
  async run({ args: { name, json } }) {
    const loop = await pauseLoop(name);
    print(loop, { json, as: () => `${name} ${loop.state}` });
    if (loop.active.length > 0) note(`A run is still going. To end it: herd loop stop ${name}`);
  },
});
