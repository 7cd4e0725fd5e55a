import { HerdError } from "../base/errors";
import { nearest } from "../base/nearest";
import { LINKED_VERBS } from "../base/self";
import { oneLine } from "../base/text";
import type { Args, Command, Group, Parsed } from "./command";
import { HELP, parseArguments } from "./parse";

export type Invocation = { title: string } & ({ command: Command; args: Parsed<Args> } | { help: Command | Group });

/** Finds the command that a line means, and parses its arguments. `program` is the name that herd was run by. */
export async function resolveInvocation(root: Group, program: string, given: string[]): Promise<Invocation> {
  const linked = LINKED_VERBS.find((verb) => program === `herd-${verb}`);
  const words = linked ? [linked, ...given] : [...given];
  const asksHelp = words[0] === "help" && words.shift() !== undefined;
  let title = "herd";
  let target: Command | Group = root;

  while ("subCommands" in target) {
    const verb = words.shift();
    if (verb === undefined || verb === "--help" || verb === "-h") return { title, help: target };
    const load: Group["subCommands"][string] | undefined = Object.hasOwn(target.subCommands, verb)
      ? target.subCommands[verb]
      : undefined;
    if (!load) {
      const guess = nearest(verb, Object.keys(target.subCommands));
      const hint = `${guess ? `Did you mean ${guess}? ` : ""}See ${title} --help`;
      throw new HerdError("usage", `${title} has no command ${oneLine(verb, 40)}.`, hint);
    }
    target = (await load()).default;
    title = linked ? program : `${title} ${verb}`;
  }
  const args = asksHelp ? HELP : parseArguments(target, words, title);
  return args === HELP ? { title, help: target } : { title, command: target, args };
}
