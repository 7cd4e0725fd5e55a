import { HerdError } from "./lib/base/errors";
import { command } from "./lib/cli/command";

export default command({
  meta: { name: "loop", description: "Not built yet", examples: [], hidden: true },
  args: {},
  run: () => Promise.reject(new HerdError("usage", "herd loop is not built yet.", "See herd --help")),
});
