import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { removeLoop } from "../lib/loops/manage";
import { print } from "../lib/ui/print";
import { loopArg } from "./args";

export default command({
  meta: {
    name: "rm",
    description: "Forget a loop, with its crontab line, runs and logs",
    examples: ["herd loop rm nightly"],
  },
  args: { name: loopArg, json: jsonFlag },
  async run({ args: { name, json } }) {
    await removeLoop(name);
    print({ name }, { json, as: () => `${name} removed` });
  },
});
