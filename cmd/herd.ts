import { basename } from "node:path";
import { resolveInvocation } from "./lib/cli/resolve";
import root from "./verbs";

/** The exit code, or null if the process is to end by itself. */
async function main(words: string[]): Promise<number | null> {
  // Until the line is parsed, this is only a guess.
  let json = words.includes("--json");
  try {
    const program = basename(process.argv0);
    const asksVersion = words.length === 1 && (words[0] === "--version" || words[0] === "-v");
    const invocation = await (asksVersion
      ? resolveInvocation(root, "herd", ["version"])
      : resolveInvocation(root, program, words));
    if ("command" in invocation) {
      json = Boolean(invocation.args.json);
      return (await invocation.command.run(invocation)) ?? (invocation.command.lingers ? null : 0);
    }
    const [{ helpFor }, { output }] = await Promise.all([import("./lib/cli/help"), import("./lib/ui/print")]);
    output(await helpFor(invocation.help, invocation.title));
    return 0;
  } catch (error) {
    return (await import("./lib/ui/errors")).printError(error, json);
  }
}

const code = await main(process.argv.slice(2));
if (code !== null) process.exit(code);
