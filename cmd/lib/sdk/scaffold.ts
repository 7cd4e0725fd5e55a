import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../../package.json";
import { codeOf, HerdError } from "../base/errors";
import { expandPath } from "../base/paths";
import { builtDeclarations, declarationsFromSource } from "./declarations";

export interface Scaffolded {
  path: string;
  /** False if something of that name was there already, and so was left alone. */
  written: boolean;
}

const WORKFLOW = `import { herd } from "herd-toolkit";

// Run this with \`herd run workflow.ts [question]\`. After a crash or Ctrl-C, \`herd run --resume\` carries on.

const question = herd.context().args.join(" ") || "In two sentences: what is this folder for?";

await herd.scope("example-{rand}", async () => {
  // Workers run side by side. These two are commands; without \`kind\`, each is an agent and \`task\` is its prompt.
  await Promise.all([
    herd.spawn({ name: "facts/files", kind: "shell", task: "ls -A | head -100", gc: "immediate" }),
    herd.spawn({ name: "facts/commits", kind: "shell", task: "git log --oneline -10", gc: "immediate" }),
  ]);
  const results = await herd.wait("facts/*");
  const facts = results.filter(({ state }) => state === "done").map(({ task, report }) => \`$ \${task}\\n\${report}\`);

  console.log(await herd.ask([question, ...facts].join("\\n\\n")));
});
`;

const TSCONFIG = `{
  "compilerOptions": {
    "target": "ESNext",
    "module": "Preserve",
    "moduleResolution": "bundler",
    "moduleDetection": "force",
    "allowImportingTsExtensions": true,
    "lib": ["ESNext", "DOM"],
    // For Bun's own API and \`process\`: install @types/bun, and put "bun" here.
    "types": [],
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`;

export function scaffold(dir: string): Scaffolded[] {
  const folder = expandPath(dir);
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    if (codeOf(error) !== "EEXIST" && codeOf(error) !== "ENOTDIR") throw error;
    throw new HerdError("usage", `${folder} cannot be a folder, as a file is in the way.`, "Give another name.", error);
  }
  const header = `// The types of herd ${version}. To renew them, delete this file and run herd scaffold again.\n\n`;
  const types = builtDeclarations() ?? declarationsFromSource();
  const files = { "workflow.ts": WORKFLOW, "tsconfig.json": TSCONFIG, "herd-toolkit.d.ts": header + types };
  return Object.entries(files).map(([name, text]) => writeNew(join(folder, name), text));
}

function writeNew(path: string, text: string): Scaffolded {
  try {
    writeFileSync(path, text, { flag: "wx" });
    return { path, written: true };
  } catch (error) {
    if (codeOf(error) === "EEXIST") return { path, written: false };
    throw error;
  }
}
