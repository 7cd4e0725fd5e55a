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
