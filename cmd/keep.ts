import { command } from "./lib/cli/command";
import { keep } from "./lib/keeper/keep";

export default command({
  meta: {
    name: "keep",
    description: "Mind one worker. herd starts this itself",
    examples: ["herd keep k3v8m2qa 1"],
    hidden: true,
  },
  args: {
    id: { type: "positional", description: "The worker's id" },
    launch: { type: "positional", description: "The number of its launch" },
  },
  async run({ args }) {
    await keep(args.id, Number(args.launch));
  },
});
