import { relative } from "node:path";
import { safeText, shellQuote } from "./lib/base/text";
import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { type Scaffolded, scaffold } from "./lib/sdk/scaffold";
import { note, print } from "./lib/ui/print";

function fileLine({ path, written }: Scaffolded): string {
  return safeText(`${relative(".", path)} ${written ? "written" : "is there already, and was left alone"}`);
}

export default command({
  meta: {
    name: "scaffold",
    description: "Start a workflow, with the SDK's types and nothing to install",
    examples: ["herd scaffold flow"],
  },
  args: { dir: { type: "positional", description: "The folder to put it in", completes: "folders" }, json: jsonFlag },
  async run({ args: { dir, json } }) {
    const files = scaffold(dir);
    print(files, { json, as: () => files.map(fileLine).join("\n") });
    if (!json && files[0]) note(`Run it with: herd run ${shellQuote(relative(".", files[0].path))}`);
  },
});
