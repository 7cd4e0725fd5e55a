import { EXIT_CODES } from "./lib/base/errors";
import { interruption } from "./lib/base/interruption";
import { jsonFlag, patternsArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { mergeProgress, mergeText } from "./lib/ui/merge";
import { note, print } from "./lib/ui/print";
import { merge, wasSkipped } from "./lib/workers/worktrees/merge";

export default command({
  meta: {
    name: "merge",
    description: "Land finished workers' worktrees on the branch that they came from",
    examples: ["herd merge fix-auth", "herd merge 'fix/*' --dry-run", "herd merge '**' --squash"],
  },
  args: {
    pattern: patternsArg,
    squash: { type: "boolean", description: "Land each worker as one commit" },
    "dry-run": { type: "boolean", description: "Say what would land or conflict; change nothing and run no check" },
    keep: { type: "boolean", description: "Leave landed workers open, with their worktrees" },
    json: jsonFlag,
  },
  async run({ args: { pattern, squash, "dry-run": dryRun, keep, json } }) {
    const live = mergeProgress();
    const options = { squash, dryRun, keep, signal: interruption(), onProgress: live.onProgress };
    const results = await merge(pattern, options).finally(live[Symbol.dispose]);
    print(results, { json, as: () => mergeText(results, dryRun) });
    if (results.length === 0 && !json) note("None of those workers has a worktree to land.");
    return results.some(wasSkipped) ? EXIT_CODES.conflict : 0;
  },
});
