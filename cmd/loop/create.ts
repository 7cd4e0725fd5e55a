import { jsonFlag } from "../lib/cli/args";
import { command } from "../lib/cli/command";
import { createLoop, OVERLAPS } from "../lib/loops/manage";
import { printSchedule } from "../lib/ui/loops";

export default command({
  meta: {
    name: "create",
    description: "Schedule a command, to run in this folder with this PATH",
    examples: [
      'herd loop create nightly "0 2 * * *" --timeout 25m -- herd run nightly.ts',
      'herd loop create later --once-at 17:30 -- herd-spawn notes . "Draft the release notes"',
    ],
  },
  args: {
    name: { type: "positional", description: "A name for it, such as nightly" },
    schedule: { type: "positional", required: false, description: 'A cron expression in quotes, such as "0 2 * * *"' },
    command: { type: "positional", afterDashes: true, description: "After --: the program and its arguments" },
    "once-at": { type: "string", valueHint: "time", description: 'Run once: 17:30, "2030-06-01 09:00", or in 45m' },
    timeout: { type: "string", valueHint: "duration", description: "End a run and its workers after this long" },
    "max-concurrency": { type: "string", valueHint: "n", description: "How many runs may go on at once (1)" },
    overlap: { type: "enum", options: OVERLAPS, description: "What becomes of a run past that number (skip)" },
    json: jsonFlag,
  },
  strayHint: "Put the schedule in quotes, and the command after --.",
  async run({ args }) {
    const { name, schedule, timeout, overlap, "once-at": onceAt, "max-concurrency": most = "1" } = args;
    const options = { name, schedule, onceAt, timeout, overlap, argv: args.command, maxConcurrency: Number(most) };
    printSchedule(await createLoop(options), args.json);
  },
});
