import { EXIT_CODES, HerdError } from "./lib/base/errors";
import { interruption } from "./lib/base/interruption";
import { oneLine, safeText } from "./lib/base/text";
import { command } from "./lib/cli/command";
import type { Logger, Preview } from "./lib/dispatch";
import { print } from "./lib/ui/print";
import { table } from "./lib/ui/table";

const LEVELS: Record<string, number> = { debug: 4, info: 3, warning: 1, warn: 1, error: 0 };

export default command({
  meta: {
    name: "dispatch",
    description: "Work through pearscarf's intents, with a worker for each",
    examples: ["herd dispatch --dry-run", "herd dispatch -c team/workestrator.yaml", "herd dispatch --once"],
  },
  args: {
    config: {
      type: "string",
      alias: "c",
      valueHint: "file",
      default: "workestrator.yaml",
      description: "The config file",
      completes: "files",
    },
    once: { type: "boolean", description: "End when nothing is ready or running" },
    "dry-run": { type: "boolean", description: "Say what would run, and why each other intent would not" },
    "log-level": { type: "string", valueHint: "level", default: "info", description: "debug, info, warning or error" },
    json: { type: "boolean", description: "Print the dry run, or the closing counts, as JSON" },
  },
  async run({ args }) {
    const { once, json } = args;
    const signal = interruption();
    const logger = await loggerAt(args["log-level"].toLowerCase());
    const { dispatch, loadDispatchConfig, previewDispatch } = await import("./lib/dispatch");
    const config = await loadDispatchConfig(args.config);
    if (args["dry-run"]) return print(await previewDispatch(config, { logger, signal }), { json, as: previewTable });
    const counts = await dispatch(config, { logger, signal, once });
    print(counts, { json, as: () => "" });
    return once && counts.failed > 0 ? EXIT_CODES.failed : 0;
  },
});

async function loggerAt(level: string): Promise<Logger> {
  if (!Object.hasOwn(LEVELS, level)) {
    throw new HerdError("usage", `There is no log level ${oneLine(level, 40)}.`, "Use debug, info, warning or error.");
  }
  const { createConsola } = await import("consola/core");
  // Whoever reads the log may go away, which is no reason to stop work.
  process.stderr.on("error", () => {});
  return createConsola({
    level: LEVELS[level],
    throttle: 0,
    reporters: [{ log: ({ date, type, args }) => process.stderr.write(`${date.toISOString()} ${type} ${args[0]}\n`) }],
  });
}

function previewTable(previews: Preview[]): string {
  const rows = previews.map(({ id, action, title, detail }) => [id, action, oneLine(title, 40), oneLine(detail, 300)]);
  return rows.length > 0 ? safeText(table([["INTENT", "ACTION", "TITLE", "WHY"], ...rows])) : "No intent is open.";
}
