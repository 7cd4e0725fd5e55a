import { allFlag, filterArg, jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { colors, isTerminal } from "./lib/ui/colors";
import { note, print } from "./lib/ui/print";
import { treeLines, treeOf } from "./lib/ui/top/tree";
import { noWorkers } from "./lib/ui/workers";
import { list } from "./lib/workers/list";

export default command({
  meta: {
    name: "top",
    description: "Watch the herd live, and deal with the workers that need you",
    examples: ["herd top", "herd top 'review/**' --all"],
  },
  args: {
    pattern: filterArg,
    all: allFlag,
    json: { ...jsonFlag, description: "Print JSON, once" },
  },
  async run({ args: { pattern, all, json } }) {
    if (!json && isTerminal(0) && isTerminal(1) && process.env.TERM !== "dumb")
      return (await import("./lib/ui/top/dashboard")).dashboard(pattern, all);
    const rows = treeOf(await list(pattern, { all, texts: json }));
    if (rows.length === 0 && !json) return note(noWorkers(all));
    const as = (): string => treeLines(rows, { first: 0, count: rows.length, width: Infinity }, colors()).join("\n");
    print(
      rows.map(({ view }) => view),
      { json, as },
    );
  },
});
