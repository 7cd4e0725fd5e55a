import { HerdError } from "./lib/base/errors";
import { command } from "./lib/cli/command";

export default command({
  meta: { name: "merge", description: "Not built yet", examples: [], hidden: true },
  args: {},
  run: () => Promise.reject(new HerdError("usage", "herd merge is not built yet.", "See herd --help")),
});
