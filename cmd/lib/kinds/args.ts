/** Takes a flag and its values out of an agent's arguments. It may be written `-m x`, `-mx`, `--model x` or `--model=x`. */
export function takeFlag(args: string[], ...names: string[]): { values: string[]; rest: string[] } {
  const values: string[] = [];
  const rest: string[] = [];
  const words = args.values();
  for (const word of words) {
    const joined = names.find((name) => word.startsWith(name.length === 2 ? name : `${name}=`));
    if (names.includes(word)) values.push(words.next().value ?? "");
    else if (joined) values.push(word.slice(joined.length).replace(/^=/, ""));
    else rest.push(word);
  }
  return { values, rest };
}

export function flagValue(args: string[], ...names: string[]): string | undefined {
  return takeFlag(args, ...names).values.at(-1);
}
