import { eventsAfter } from "../store/events";
import type { HerdEvent } from "../store/types";
import { type CallerOption, currentCaller } from "./caller";
import { fullPattern } from "./names";
import { settle, watchStore } from "./settle";

export interface EventOptions {
  /** Only workers whose name or id matches. */
  pattern?: string;
  /** Only events after this `seq`. */
  since?: number;
  /** Keep waiting for more. */
  follow?: boolean;
  signal?: AbortSignal;
}

const BATCH = 1000;

/** Events in the order of their commits, in batches. */
export async function* eventBatches(options: EventOptions & CallerOption = {}): AsyncGenerator<HerdEvent[]> {
  const { caller = currentCaller(), pattern, follow, signal } = options;
  const glob = pattern === undefined ? null : new Bun.Glob(fullPattern(pattern, caller.scope));
  let cursor = options.since ?? 0;
  const read = (): HerdEvent[] | undefined => {
    const events = eventsAfter(cursor, BATCH);
    return events.length > 0 ? events : undefined;
  };
  await settle();
  for (;;) {
    const events = follow ? await watchStore(read, { signal }) : read();
    if (!events) return;
    cursor = events.at(-1)?.seq ?? cursor;
    yield events.filter(({ name, id }) => !glob || glob.match(name) || id === pattern);
  }
}
