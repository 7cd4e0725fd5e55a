import { basename } from "node:path";
import { LINKED_VERBS } from "../../base/self";
import type { Arg, Command, Group } from "../command";
import { visibleCommands } from "../help";
import { flagsOf } from "../parse";
import { kindOffers, loopOffers, type Offer, workerOffers } from "./values";

/** Whole words, or what the shell should look for by itself. */
export type Offers = Offer[] | "folders" | "files";

/** A shell word, whose last quote may still be open. */
const WORD = /(?:\\.?|'[^']*'?|"(?:\\.?|[^"\\])*"?|[^\s\\'"])+/gs;

/** What can finish the last word of a command line that was typed up to the cursor. */
export async function offersFor(root: Group, line: string): Promise<Offers> {
  // The added letter makes a word of the nothing after a space.
  const all = (`${line}x`.match(WORD) ?? []).map((word) => word.replace(/['"\\]/g, ""));
  const typed = all.pop()?.slice(0, -1) ?? "";
  const [program = "", ...words] = all.slice(all.findIndex((word) => !/^\w+=/.test(word)));
  const linked = LINKED_VERBS.find((verb) => basename(program) === `herd-${verb}`);
  if (linked) words.unshift(linked);
  if (words[0] === "help") words.shift();

  let target: Command | Group = root;
  while ("subCommands" in target) {
    const verb = words.shift();
    if (verb === undefined) {
      if (typed.startsWith("-")) return starting(typed, [HELP]);
      return (await visibleCommands(target, typed)).map(([word, { description }]) => ({ word, description }));
    }
    if (!Object.hasOwn(target.subCommands, verb)) return [];
    target = (await target.subCommands[verb]?.())?.default as Command | Group;
  }
  const offers = await argumentOffers(target, words, typed);
  return typeof offers === "string" ? offers : starting(typed, offers);
}

const HELP: Offer = { word: "--help", description: "Show how to use it" };

function starting(typed: string, offers: Offer[]): Offer[] {
  return offers.filter(({ word }) => word.startsWith(typed));
}

async function argumentOffers({ args }: Command, words: string[], typed: string): Promise<Offers> {
  const flags = new Map([...flagsOf(args)].map(([flag, name]) => [flag, args[name] as Arg]));
  const slots = Object.values(args).filter((arg) => arg.type === "positional" && !arg.afterDashes);
  let filled = 0;
  let awaiting: Arg | undefined;
  let dashes = false;
  for (const word of words) {
    const flag = dashes ? undefined : flags.get(word.split("=")[0] ?? "");
    if (awaiting) awaiting = undefined;
    else if (flag) awaiting = flag.type === "boolean" || word.includes("=") ? undefined : flag;
    else if (word === "--" && !dashes) dashes = true;
    else filled++;
  }
  if (awaiting) return valueOffers(awaiting, typed);
  if (dashes && Object.values(args).some((arg) => arg.afterDashes)) return "files";
  if (dashes || !typed.startsWith("-")) {
    const slot = slots[filled] ?? slots.findLast((arg) => arg.multiple);
    if (slot || dashes) return slot ? valueOffers(slot, typed) : [];
  }
  const [, flag = "", value = ""] = /^(-[^=]+)=(.*)$/s.exec(typed) ?? [];
  const valued = flags.get(flag);
  if (valued) return prefixed(`${flag}=`, await valueOffers(valued, value));
  const long = [...flags].filter(([word]) => word.startsWith("--") || word === typed);
  return [...long.map(([word, arg]) => ({ word, description: arg.description ?? "" })), HELP];
}

async function valueOffers(arg: Arg, typed: string): Promise<Offers> {
  const fixed = (words: string[]): Offer[] => words.map((word) => ({ word, description: "" }));
  if (arg.type === "enum") return fixed(arg.options ?? []);
  if (Array.isArray(arg.completes)) return fixed(arg.completes);
  if (arg.completes === "kinds") return kindOffers();
  if (arg.completes === "loops") return loopOffers();
  if (arg.completes === "folders" && typed.startsWith("@")) return prefixed("@", workerOffers(typed.slice(1)));
  if (arg.completes !== "workers") return arg.completes ?? [];
  const before = typed.slice(0, typed.lastIndexOf(",") + 1);
  return prefixed(before, workerOffers(typed.slice(before.length)));
}

function prefixed(prefix: string, offers: Offers): Offers {
  return typeof offers === "string" ? offers : offers.map((offer) => ({ ...offer, word: prefix + offer.word }));
}
