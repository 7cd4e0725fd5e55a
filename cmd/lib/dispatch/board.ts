import { isGivenUp } from "./claims";
import type { Intent, Source } from "./source";

/** All unfinished work, as one poll saw it. */
export interface Board {
  /** By id; of those that are `todo`, the oldest first. */
  open: Map<string, Intent>;
  /** Why each of these cannot run until somebody steps in. */
  stuck: Map<string, string>;
}

/**
 * At most three lists, however many intents wait. What is done is never listed, as that only grows: a dependency that
 * is neither open nor cancelled passes for done until a claim is near, and is then looked up.
 */
export async function readBoard(source: Source): Promise<Board> {
  // In the order that intents move, so that one that is claimed meanwhile is in the second list.
  const todo = await source.list({ status: "todo" });
  const started = await source.list({ status: "in_progress" });
  const open = new Map([...todo, ...started].map((intent) => [intent.id, intent]));
  const anyClosed = todo.some(({ dependsOn }) => dependsOn.some((id) => !open.has(id)));
  const cancelled = anyClosed ? await source.list({ status: "cancelled" }) : [];
  return { open, stuck: findStuck(open, new Set(cancelled.map(({ id }) => id))) };
}

function findStuck(open: Map<string, Intent>, cancelled: Set<string>): Map<string, string> {
  const stuck = new Map<string, string>();
  const dependants = new Map<string, string[]>();
  for (const intent of open.values()) {
    if (isGivenUp(intent)) stuck.set(intent.id, `${intent.setBy} Set it to todo to try again.`);
    for (const needed of intent.status === "todo" ? intent.dependsOn : []) {
      if (cancelled.has(needed)) stuck.set(intent.id, `It depends on ${needed}, which is cancelled.`);
      else if (needed === intent.parent && open.get(needed)?.coordinator) {
        stuck.set(intent.id, `It depends on its own coordinator, ${needed}.`);
      }
      if (!dependants.get(needed)?.push(intent.id)) dependants.set(needed, [intent.id]);
    }
  }
  for (const id of stuck.keys()) {
    for (const dependant of dependants.get(id) ?? []) {
      if (!stuck.has(dependant)) stuck.set(dependant, `It depends on ${id}, which cannot go on.`);
    }
  }
  return stuck;
}
