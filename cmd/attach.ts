import { jsonFlag, nameArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { attach } from "./lib/workers/attach";

export default command({
  meta: { name: "attach", description: "Go to a worker's tab", examples: ["herd attach fix-auth"] },
  args: { name: nameArg, json: jsonFlag },
  async run({ args }) {
    const { inside, ...worker } = await attach(args.name);
    print(worker, { json: args.json, as: () => "" });
    if (!inside) note(`herdr now shows the tab "${worker.name}". Run \`herdr\` to get there.`);
  },
});
