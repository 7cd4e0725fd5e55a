import { agentFlags, agentOptions, textOrStdin } from "./lib/cli/agent-flags";
import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { currentCaller } from "./lib/workers/caller";
import { GC_POLICIES } from "./lib/workers/flags";
import { spawnNotes } from "./lib/workers/notes";
import { spawn } from "./lib/workers/spawn";

export default command({
  meta: {
    name: "spawn",
    description: "Start a worker on a task, and return at once",
    examples: [
      'herd-spawn fix-auth ~/proj "Fix the flaky auth test in tests/auth_test.py"',
      'herd-spawn -k codex --after fix-auth review @fix-auth "Review the diff"',
      'herd-spawn --worktree --check "npm test" dark-mode . "Add a dark theme"',
      'herd-spawn -k shell --wait tests . "npm test"',
    ],
  },
  args: {
    name: { type: "positional", description: "The worker's name, such as fix-auth or review/{rand}" },
    cwd: { type: "positional", description: "Its folder, or @name for another worker's", completes: "folders" },
    task: { type: "positional", text: true, description: "What to do, or - for stdin" },
    ...agentFlags,
    after: {
      type: "string",
      multiple: true,
      valueHint: "a,b",
      description: "Start when these have succeeded, with their reports",
      completes: "workers",
    },
    worktree: { type: "boolean", description: "Work on a new branch, herd/<name>, in a folder of its own" },
    base: { type: "string", valueHint: "ref", description: "What the worktree starts from (HEAD)" },
    setup: { type: "string", valueHint: "command", description: "A command to run first in the new worktree" },
    check: { type: "string", valueHint: "command", description: "A command that must pass before the task is done" },
    attempts: { type: "string", valueHint: "n", description: "How often it may try to pass the check (3)" },
    gc: { type: "enum", options: GC_POLICIES, description: "When to close it once it has finished (auto)" },
    headless: { type: "boolean", description: "Run it with no tab" },
    wait: { type: "boolean", description: "Wait for its result, as herd-wait does" },
    json: jsonFlag,
  },
  async run({ args }) {
    const caller = currentCaller();
    const { name, cwd, worktree, base, setup, check, gc, headless, json } = args;
    const worker = await spawn({
      ...agentOptions(args),
      ...{ caller, name, cwd, worktree, base, setup, check, gc, headless },
      task: await textOrStdin(args.task, "task"),
      after: args.after.flatMap((list) => list.split(",")).map((each) => each.trim()),
      attempts: args.attempts === undefined ? undefined : Number(args.attempts),
    });
    if (!args.wait) print(worker, { json, as: ({ name, id }) => `${name} ${id}` });
    for (const text of spawnNotes(worker, caller, headless)) note(text);
    return args.wait ? (await import("./lib/ui/waiting")).waitAndPrint({ task: worker }, { json, caller }) : 0;
  },
});
