import type { Colors } from "picocolors/types";
import { colors, isTerminal } from "../ui/colors";
import { pad, wrap } from "../ui/table";
import type { Arg, Command, Group, Meta } from "./command";
import { flagsOf } from "./parse";

type Entry = [term: string, description: string];

const WIDEST = 100;

const EXIT_CODES = [
  "0 done, 1 bug, 2 usage, 3 timed out, 4 needs attention,",
  "5 task failed, 6 not found, 7 conflict, 8 environment",
];

/** `title` is the command as it was typed. */
export async function helpFor(target: Command | Group, title: string): Promise<string> {
  const paint = colors();
  const width = Math.max(40, Math.min(WIDEST, (isTerminal(1) && process.stdout.columns) || WIDEST));
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint.bold(heading), ...lines.map((line) => `  ${line}`)] : [];
  const listed = (heading: string, entries: Entry[]): string[] => section(heading, columns(entries, width - 2, paint));
  const examples = section("Examples", target.meta.examples);

  const body =
    "subCommands" in target
      ? [
          ...section("Usage", [`${title} <command>`]),
          ...listed(
            "Commands",
            (await visibleCommands(target)).map(([verb, meta]) => [verb, meta.description]),
          ),
          ...examples,
          ...section("Exit codes", title === "herd" ? EXIT_CODES : []),
          "",
          `For more on one: ${title} <command> --help`,
        ]
      : [
          ...section("Usage", [usage(target, title)]),
          ...listed(
            "Arguments",
            positionals(target).map(([name, arg]) => [name, arg.description ?? ""]),
          ),
          ...listed("Flags", flagEntries(target)),
          ...examples,
        ];
  return `${[...wrap(target.meta.description, width, true), ...body].join("\n")}\n`;
}

/** The commands of a group that are for people, of those whose verb begins with `start`. */
export async function visibleCommands({ subCommands }: Group, start = ""): Promise<[verb: string, meta: Meta][]> {
  const loaded = Object.entries(subCommands)
    .filter(([verb]) => verb.startsWith(start))
    .map(async ([verb, load]): Promise<[string, Meta]> => [verb, (await load()).default.meta]);
  return (await Promise.all(loaded)).filter(([, meta]) => !meta.hidden);
}

function positionals({ args }: Command): [string, Arg][] {
  return Object.entries(args).filter(([, arg]) => arg.type === "positional");
}

function usage(command: Command, title: string): string {
  const words = positionals(command).map(([name, arg]) => {
    const word = `${arg.afterDashes ? "-- " : ""}<${name}>${arg.multiple || arg.afterDashes ? "…" : ""}`;
    return arg.required === false ? `[${word}]` : word;
  });
  return [title, ...(flagsOf(command.args).size > 0 ? ["[flags]"] : []), ...words].join(" ");
}

function flagEntries({ args }: Command): Entry[] {
  const spellings = Map.groupBy(flagsOf(args), ([, name]) => name);
  return [...spellings].map(([name, flags]) => {
    const arg = args[name] as Arg;
    const hint = arg.type === "enum" ? arg.options?.join("|") : (arg.valueHint ?? name);
    const term =
      flags
        .map(([flag]) => flag)
        .toReversed()
        .join(", ") + (arg.type === "boolean" ? "" : ` <${hint}>`);
    const usual = arg.default === undefined ? "" : ` (${arg.default})`;
    return [flags.length > 1 ? term : `    ${term}`, `${arg.description ?? ""}${usual}`];
  });
}

/** A term that is too long for its column has a line to itself. */
function columns(entries: Entry[], width: number, paint: Colors): string[] {
  const left = Math.max(0, ...entries.map(([term]) => term.length).filter((length) => length <= width / 3));
  return entries.flatMap(([term, description]) => {
    const lines = [...(term.length > left ? [""] : []), ...wrap(description, width - left - 2, true)];
    const start = (index: number): string => (index === 0 ? paint.cyan(term) : "");
    return lines.map((line, index) => (line ? `${pad(start(index), left)}  ${line}` : start(index)));
  });
}
