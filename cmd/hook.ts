import { readFileSync } from "node:fs";
import { command } from "./lib/cli/command";
import { outputLine } from "./lib/ui/print";
import { callKeeper } from "./lib/workers/keeper-line";

/** Claude Code starts a turn when a background hook exits with this code. */
const WAKE = 2;

export default command({
  meta: { name: "hook", description: "Run by an agent's hooks", examples: ["herd hook wake"], hidden: true },
  args: {
    action: { type: "positional", description: "wake, or relay" },
    socket: { type: "positional", required: false, description: "The keeper to relay to" },
  },
  async run({ args }) {
    try {
      if (args.socket) {
        const reply = await callKeeper(args.socket, { type: "hook", payload: JSON.parse(readFileSync(0, "utf8")) });
        outputLine(reply ? JSON.stringify(reply) : "");
        return 0;
      }
      const message = await (await import("./lib/workers/wake")).awaitNews();
      outputLine(message ?? "", 2);
      return message ? WAKE : 0;
    } catch {
      // A hook only adds precision, and one that fails must not get in the agent's way.
      return 0;
    }
  },
});
