import { parseJson } from "../base/files";
import { tail } from "../base/tail";
import type { Entry } from "./types";

/** Each call gives the entries that a JSON Lines transcript has gained, from `offset` on. */
export function followTranscript(path: string, parse: (record: unknown) => Entry[], offset = 0): () => Iterable<Entry> {
  const file = tail(path, offset);
  return function* () {
    for (const line of file.lines()) {
      const record = parseJson<unknown>(line);
      if (record === null || typeof record !== "object") continue;
      let entries: Entry[];
      try {
        entries = parse(record);
      } catch {
        // The format is the agent's own, and changes without notice. One odd line must not hide the rest.
        continue;
      }
      yield* entries;
    }
  };
}
