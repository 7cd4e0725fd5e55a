import { HerdError } from "../base/errors";
import { didYouMean, nearest } from "../base/nearest";
import { oneLine } from "../base/text";
import type { Arg, Args, Command, Parsed } from "./command";

// citty's own parser takes unknown flags, swallows a value that starts with --no-, and finds -h anywhere. Here a flag's
// value is the next word, whatever it looks like, and free text may start with a dash.

export const HELP: unique symbol = Symbol("help");

type Values = Record<string, string | boolean | string[] | undefined>;

const FLAG = /^(--?[a-zA-Z][\w-]*)(?:=(.*))?$/s;

/** `title` is the command as it is typed, for errors. */
export function parseArguments(
  { args, strayHint = "" }: Command,
  words: string[],
  title: string,
): Parsed<Args> | typeof HELP {
  const usage = (problem: string, hint = ""): HerdError =>
    new HerdError("usage", problem, `${hint} See ${title} --help`.trim());
  const flags = flagsOf(args);
  const longFlags = [...flags.keys(), "--help"].filter((flag) => flag.startsWith("--"));
  const unknown = (flag: string): HerdError =>
    usage(`${title} has no flag ${flag}.`, `${didYouMean(flag, longFlags)} ${strayHint}`.trim());
  const slots = Object.entries(args).filter(([, arg]) => arg.type === "positional" && !arg.afterDashes);
  const trailing = Object.keys(args).find((name) => args[name]?.afterDashes);
  const values: Values = Object.fromEntries(Object.entries(args).map(([name, arg]) => [name, initial(arg)]));
  const positionals: string[] = [];
  const rest = [...words];

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      if (trailing) values[trailing] = rest;
      else positionals.push(...rest);
      break;
    }
    const [, flag, attached] = FLAG.exec(word) ?? [];
    const expectsText = slots[positionals.length]?.[1].text;
    if (word === "--help" || (word === "-h" && !(expectsText && positionals.length > 0))) return HELP;
    const name = flag && flags.get(flag);
    const arg = name && args[name];
    if (!arg) {
      if (flag && (!expectsText || nearest(flag, longFlags, 2 - Number(flag.length < 6)))) throw unknown(flag);
      positionals.push(word);
    } else if (arg.type === "boolean") {
      if (attached !== undefined) throw usage(`${flag} takes no value.`);
      values[name] = true;
    } else {
      const value = attached ?? rest.shift();
      if (value === undefined) throw usage(`${flag} needs a value.`);
      if (arg.type === "enum" && !arg.options?.includes(value)) {
        throw usage(`${flag} cannot be ${oneLine(value, 40)}.`, `Use ${arg.options?.join(", ")}.`);
      }
      values[name] = arg.multiple ? [...(values[name] as string[]), value] : value;
    }
  }

  const stray = positionals.map((word) => FLAG.exec(word)?.[1]).find(Boolean);
  const needed = slots.filter(([, arg]) => arg.required !== false).map(([name]) => `<${name}>`);
  if (positionals.length < needed.length) {
    const given = positionals.length > 0 ? `, and was given only ${positionals.length} of those` : "";
    throw usage(`${title} needs ${needed.join(" ")}${given}.`);
  }
  for (const [name, arg] of slots) {
    values[name] = arg.multiple ? positionals.splice(0) : positionals.shift();
  }
  if (positionals[0] === undefined) return values as Parsed<Args>;
  if (stray && !words.includes("--")) throw unknown(stray);
  const quoting = slots.at(-1)?.[1].text ? `Put the whole ${slots.at(-1)?.[0]} in quotes.` : strayHint;
  throw usage(`${title} did not expect ${JSON.stringify(oneLine(positionals[0], 40))}.`, quoting);
}

/** The argument that each spelling of a flag sets. */
export function flagsOf(args: Args): Map<string, string> {
  const flags = new Map<string, string>();
  for (const [name, arg] of Object.entries(args)) {
    if (arg.type === "positional") continue;
    flags.set(`--${name}`, name);
    for (const alias of "alias" in arg ? [arg.alias ?? []].flat() : []) flags.set(`-${alias}`, name);
  }
  return flags;
}

function initial(arg: Arg): Values[string] {
  if (arg.multiple || arg.afterDashes) return [];
  return arg.type === "boolean" ? false : (arg.default as string | undefined);
}
