import { HerdError } from "./lib/base/errors";
import { command } from "./lib/cli/command";

export default command({
  meta: { name: "top", description: "Not built yet", examples: [], hidden: true },
  args: {},
  run: () => Promise.reject(new HerdError("usage", "herd top is not built yet.", "See herd --help")),
});
