import { HerdError } from "./lib/base/errors";
import { safeText } from "./lib/base/text";
import { jsonFlag, nameArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { colors } from "./lib/ui/colors";
import { output, print, toJson } from "./lib/ui/print";
import { entryText } from "./lib/ui/transcript";
import { readLastResponse, readLog, readReportOf, readScreen } from "./lib/workers/logs";

export default command({
  meta: {
    name: "logs",
    description: "Read a worker's transcript, report, last response or screen",
    examples: ["herd logs fix-auth --follow", "herd logs fix-auth --report"],
  },
  args: {
    name: nameArg,
    report: { type: "boolean", description: "Its whole report" },
    task: { type: "string", valueHint: "id", description: "With --report: that of an earlier task" },
    "last-response": { type: "boolean", description: "The last thing that it said" },
    screen: { type: "boolean", description: "What its tab shows" },
    follow: { type: "boolean", alias: "f", description: "Keep printing the transcript until it has finished" },
    json: { ...jsonFlag, description: "Print JSON; a transcript is one object a line" },
  },
  async run({ args: { name, report, task, "last-response": lastResponse, screen, follow, json } }) {
    if ([report, lastResponse, screen, follow].filter(Boolean).length > 1 || (task !== undefined && !report)) {
      throw new HerdError(
        "usage",
        "Those flags do not go together.",
        "Give one of --report [--task], --last-response, --screen and --follow.",
      );
    }
    const show = (key: string, text: string): void => print({ [key]: text }, { json, as: () => safeText(text) });
    if (report)
      return show("report", await readReportOf(name, { taskId: task === undefined ? undefined : Number(task) }));
    if (lastResponse) return show("lastResponse", await readLastResponse(name));
    if (screen) return show("screen", await readScreen(name));
    const paint = colors();
    for await (const entries of readLog(name, { follow })) {
      output(entries.map((entry) => (json ? `${toJson(entry)}\n` : entryText(entry, paint))).join(""));
    }
  },
});
