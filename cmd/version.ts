import { version } from "../package.json";
import { command } from "./lib/cli/command";
import { outputLine } from "./lib/ui/print";

export default command({
  meta: { name: "version", description: "Print herd's version", examples: ["herd --version"] },
  args: {},
  run: async () => outputLine(`herd ${version}`),
});
