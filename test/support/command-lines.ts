import { split } from "shlex";

const OPERATOR = /^(\|\|?|&&?|;|\d?[<>].*)$/;
/** Where a command can start: at the start of a line, or after a prompt, a variable, an operator or `$(`. */
const STARTS = /(?:^\s*(?:\$ )?(?:\w+=\S* )*|(?:\||&&|;) |\$\(|-- )(?=herd(?:-(?:up|spawn|wait))?(?: |$))/g;

/** The argv of each herd command in a line of shell. `<name>` stands for a value, and `…` for more words. */
export function herdCommands(line: string): string[][] {
  return [...line.matchAll(STARTS)].map((start) => {
    const rest = line.slice(start.index + start[0].length).replace(/<(\w+)>/g, "$1");
    const words = split(start[0].endsWith("$(") ? rest.slice(0, rest.lastIndexOf(")")) : rest);
    const end = words.findIndex((word) => OPERATOR.test(word) || word === "#");
    return words.slice(0, end < 0 ? undefined : end);
  });
}
