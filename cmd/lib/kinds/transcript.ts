import { parseJson } from "../base/files";
import { tail } from "../base/tail";

/** Each call gives the entries that a JSON Lines transcript has gained, from `offset` on. */
export function followTranscript<T>(
  path: string,
  parse: (record: unknown, seen: Set<string>) => T[],
  offset = 0,
): () => Iterable<T> {
  const file = tail(path, offset);
  const seen = new Set<string>();
  return function* () {
    for (const line of file.lines()) {
      const record = parseJson<unknown>(line);
      if (record === null || typeof record !== "object") continue;
      let entries: T[];
      try {
        entries = parse(record, seen);
      } catch {
        // The format is the agent's own, and changes without notice. One odd line must not hide the rest.
        continue;
      }
      yield* entries;
    }
  };
}

/** The sum of those keys of a transcript's token counts. What is not a number counts as none. */
export function tokensIn(usage: Record<string, number> | undefined, ...keys: string[]): number {
  return keys
    .map((key) => usage?.[key])
    .reduce((sum: number, count) => sum + (typeof count === "number" ? count : 0), 0);
}
