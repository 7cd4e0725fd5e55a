import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { keep } from "./lib/keeper/keep";
import { note, print } from "./lib/ui/print";
import { openHead } from "./lib/workers/head";
import { viewOf } from "./lib/workers/view";

export default command({
  meta: {
    name: "up",
    description: "Open this project's head, or go to the one that is open",
    examples: ["herd-up", "herd-up ~/proj --autonomous -- --model opus"],
  },
  args: {
    dir: { type: "positional", required: false, description: "The project's folder", completes: "folders" },
    claude: {
      type: "positional",
      required: false,
      afterDashes: true,
      description: "After --: arguments for Claude Code",
    },
    autonomous: {
      type: "boolean",
      description: "Let the head run every herd command without asking, approvals included",
    },
    json: jsonFlag,
  },
  async run({ args }) {
    const { head, existing, inside } = await openHead({
      dir: args.dir,
      autonomous: args.autonomous,
      args: args.claude,
    });
    if (head.host.type === "terminal" && !existing) {
      note("No herdr server is running, so the head runs here and its workers run headless.");
      const ending = await keep(head.id, head.launch);
      return ending?.detail.includes("exited with code 0") ? 0 : 1;
    }
    print(viewOf(head), { json: args.json, as: ({ name, id }) => `${name} ${id}` });
    if (existing && (args.autonomous || args.claude.length > 0)) {
      note(`It was already open, and keeps its own flags. To change them, first run: herd kill ${head.name}`);
    }
    if (head.host.type === "terminal") note("It is already open, in another terminal.");
    else if (!inside) note(`It is open in herdr's tab "${head.name}". Run \`herdr\` to get there.`);
    return 0;
  },
});
