import { HerdError } from "./lib/base/errors";
import { jsonFlag, nameArg } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { print } from "./lib/ui/print";
import { workerLines } from "./lib/ui/workers";
import { answer, pressKeys } from "./lib/workers/answer";

export default command({
  meta: {
    name: "answer",
    description: "Answer a worker's request or question",
    examples: [
      "herd answer fix-auth allow --expect 'npm test'",
      "herd answer fix-auth deny --expect 'git push' --message 'Leave pushing to me'",
      "herd answer fix-auth --keys down enter",
    ],
  },
  args: {
    name: nameArg,
    reply: {
      type: "positional",
      multiple: true,
      text: true,
      description: "allow, deny, the reply to a question, or the keys",
      completes: ["allow", "deny"],
    },
    expect: { type: "string", valueHint: "request", description: "Answer only if this is exactly what it asks" },
    message: { type: "string", description: "With deny: tell it why, or what to do instead" },
    keys: { type: "boolean", description: "Press these keys, for a dialog that herd can only show" },
    json: jsonFlag,
  },
  async run({ args: { name, reply, expect, message, keys, json } }) {
    if (!keys && reply.length > 1) {
      throw new HerdError(
        "usage",
        "herd answer takes one reply.",
        "Put it in quotes. A denial's reason goes in --message.",
      );
    }
    const worker = await (keys
      ? pressKeys(name, reply, { expect })
      : answer(name, reply.join(""), { expect, message }));
    print(worker, { json, as: () => workerLines([worker]) });
  },
});
