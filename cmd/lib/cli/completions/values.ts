import { loadConfig } from "../../base/config";
import { currentTask } from "../../store/tasks";
import type { Worker } from "../../store/types";
import { currentWorkers, workersWithPrefix } from "../../store/workers";
import { currentCaller } from "../../workers/caller";
import { nameIn } from "../../workers/names";

export interface Offer {
  word: string;
  description: string;
}

export async function kindOffers(): Promise<Offer[]> {
  const { kindNames } = await import("../../kinds");
  return kindNames(loadConfig()).map((word) => ({ word, description: "" }));
}

export async function loopOffers(): Promise<Offer[]> {
  const { loops } = await import("../../loops/records");
  return loops.list().map(({ name, schedule, onceAt }) => ({ word: name, description: onceAt ? "once" : schedule }));
}

/** The workers that `herd ls` lists; if none of those fits, the closed ones. A Tab starts and settles nothing. */
export function workerOffers(typed: string): Offer[] {
  const { scope } = currentCaller();
  const wordFor = ({ name }: Worker): string => (typed.startsWith("/") ? `/${name}` : nameIn(scope, name));
  const fitting = (workers: Worker[]): Worker[] => workers.filter((worker) => wordFor(worker).startsWith(typed));
  const current = fitting(currentWorkers());
  const workers = current.length > 0 ? current : fitting(workersWithPrefix(""));
  const newest = new Map(workers.map((worker) => [wordFor(worker), worker]));
  return [...newest].map(([word, { id, kind }]) => ({
    word,
    description: `${currentTask(id)?.state ?? "head"}, ${kind}`,
  }));
}
