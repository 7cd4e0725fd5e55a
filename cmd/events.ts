import { HerdError } from "./lib/base/errors";
import { filterArg, jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { output, toJson } from "./lib/ui/print";
import { eventBatches } from "./lib/workers/events";

export default command({
  meta: {
    name: "events",
    description: "Print what has happened, as one JSON object a line",
    examples: ["herd events --follow"],
  },
  args: {
    pattern: filterArg,
    since: { type: "string", valueHint: "seq", default: "0", description: "Only events after this one" },
    follow: { type: "boolean", alias: "f", description: "Keep printing new events" },
    json: { ...jsonFlag, description: "Print errors as JSON too" },
  },
  async run({ args: { pattern, since, follow } }) {
    if (!/^\d+$/.test(since))
      throw new HerdError("usage", "--since must be an event's seq.", "For example: --since 120");
    for await (const events of eventBatches({ pattern, follow, since: Number(since) })) {
      output(events.map((event) => `${toJson(event)}\n`).join(""));
    }
  },
});
