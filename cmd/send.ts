import { EXIT_CODES } from "./lib/base/errors";
import { textOrStdin } from "./lib/cli/agent-flags";
import { jsonFlag, nameArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { note, print } from "./lib/ui/print";
import { waitAndPrint } from "./lib/ui/waiting";
import { doing } from "./lib/ui/workers";
import { currentCaller } from "./lib/workers/caller";
import { send } from "./lib/workers/send";

export default command({
  meta: {
    name: "send",
    description: "Give a worker a follow-up, or go on with its paused task",
    examples: [
      'herd send fix-auth "Add a regression test" --wait',
      'herd send fix-auth --now "Leave the schema alone"',
    ],
  },
  args: {
    name: nameArg,
    text: { type: "positional", text: true, description: "The message, or - for stdin" },
    now: { type: "boolean", description: "Interrupt its turn, and steer the task that it is on" },
    wait: { type: "boolean", description: "Wait for the result, as herd-wait does" },
    timeout: {
      type: "string",
      valueHint: "duration",
      description: "The new task's time limit, if not that of the spawn",
    },
    check: { type: "string", valueHint: "command", description: "Replace its check from now on; '' removes it" },
    json: jsonFlag,
  },
  async run({ args: { name, text, now, wait, timeout, check, json } }) {
    const caller = currentCaller();
    const sent = await send(name, await textOrStdin(text, "message"), { now, timeout, check, caller });
    if (wait) return waitAndPrint({ task: sent }, { json, caller });
    print(sent, { json, as: () => `${sent.name} ${sent.delivery}` });
    if (sent.delivery === "confirmed") return 0;
    if (sent.state === "queued") note(doing(sent));
    if (sent.delivery === "queued" && sent.state !== "blocked") return 0;
    const fate = sent.delivery === "queued" ? "herd will deliver it" : "it may arrive yet";
    note(`Do not send it again: ${fate}. See what is in the way: herd-wait ${name}`);
    return EXIT_CODES.attention;
  },
});
