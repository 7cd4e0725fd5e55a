import { type Command, command, type Group } from "./lib/cli/command";
import { SCRIPTS } from "./lib/cli/completions/scripts";
import { output, outputLine } from "./lib/ui/print";

const SETUP = {
  bash: ["~/.bashrc", 'eval "$(herd completions bash)"'],
  zsh: ["~/.zshrc", 'eval "$(herd completions zsh)"'],
  fish: ["~/.config/fish/config.fish", "herd completions fish | source"],
} as const;

function script(shell: keyof typeof SCRIPTS): Command {
  const [file, line] = SETUP[shell];
  return command({
    meta: { name: shell, description: `Add to ${file}: ${line}`, examples: [`herd completions ${shell}`] },
    args: {},
    run: async () => output(SCRIPTS[shell]),
  });
}

const offer = command({
  meta: {
    name: "offer",
    description: "Print what can finish a command line. The scripts run this at each Tab",
    examples: ["herd completions offer -- 'herd logs fix'"],
    hidden: true,
  },
  args: { line: { type: "positional", text: true, description: "The line, up to the cursor" } },
  async run({ args }) {
    const [{ offersFor }, root] = await Promise.all([import("./lib/cli/completions/offers"), import("./verbs")]);
    const offers = await offersFor(root.default, args.line);
    if (typeof offers === "string") return outputLine(`:${offers}`);
    outputLine(offers.map(({ word, description }) => (description ? `${word}\t${description}` : word)).join("\n"));
  },
});

export default {
  meta: {
    name: "completions",
    description: "Print a shell's script for completing commands, flags, kinds and workers",
    examples: ["herd completions bash"],
  },
  subCommands: {
    bash: async () => ({ default: script("bash") }),
    zsh: async () => ({ default: script("zsh") }),
    fish: async () => ({ default: script("fish") }),
    offer: async () => ({ default: offer }),
  },
} satisfies Group as Group;
