import { HerdError } from "./lib/base/errors";
import { command } from "./lib/cli/command";

export default command({
  meta: { name: "completions", description: "Not built yet", examples: [], hidden: true },
  args: {},
  run: () => Promise.reject(new HerdError("usage", "herd completions is not built yet.", "See herd --help")),
});
