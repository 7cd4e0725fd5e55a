import { HerdError } from "../base/errors";
import { nearest } from "../base/nearest";
import type { Worker } from "../store/types";
import { childrenOf, currentWorkers, getWorker, workerNamed, workersNamed, workersWithPrefix } from "../store/workers";
import type { Caller } from "./caller";
import { fullPattern, hasWildcard, nameIn } from "./names";

/** The newest worker of that name, or the one with that id. Without a leading /, the caller's own come first. */
export function findWorker(name: string, caller: Caller): Worker {
  if (hasWildcard(name)) {
    throw new HerdError("usage", `${name} is a pattern, and this takes one worker.`, "Give its name: see herd ls");
  }
  const full = fullPattern(name, caller.scope);
  const newest = workerNamed(full);
  const foreign = newest && !name.startsWith("/") && !isNear(newest, caller);
  const worker = (foreign && workersNamed(full).find((each) => isNear(each, caller))) || (newest ?? getWorker(name));
  if (worker) return worker;
  const names = currentWorkers().map((each) => each.name);
  const guess =
    nearest(full, names, Math.min(3, full.length / 2)) ??
    names.find((each) => each.endsWith(`/${name}`) || each === name);
  throw new HerdError(
    "not_found",
    `There is no worker named ${full}.`,
    guess ? `Did you mean ${nameIn(caller.scope, guess)}?` : "See them all with: herd ls --all",
  );
}

/** Every worker whose name matches, whoever's it is, with earlier namesakes. Oldest first. */
export function matchAll(pattern: string, scope: string): Worker[] {
  const full = fullPattern(pattern, scope);
  const glob = new Bun.Glob(full);
  return workersWithPrefix(full.split("*")[0] ?? "").filter(({ name }) => glob.match(name));
}

/** The workers that names, ids and patterns mean. Wildcards never match a head. Throws if one matches nothing. */
export function findWorkers(patterns: string[], caller: Caller): Worker[] {
  const found = patterns.flatMap((pattern) =>
    hasWildcard(pattern) ? expand(pattern, caller) : findWorker(pattern, caller),
  );
  return unique(found);
}

/** The workers, with all those that they spawned or that are named under them. */
export function withSubtrees(workers: Worker[], caller: Caller): Worker[] {
  const all = new Map(workers.map((worker) => [worker.id, worker]));
  for (const worker of all.values()) {
    // A head's workers outlive it, and pass to the project.
    if (worker.head) continue;
    const named = workersWithPrefix(`${worker.name}/`).filter(
      (each) => each.project === worker.project || isNear(each, caller),
    );
    for (const below of [...childrenOf(worker.id), ...named]) all.set(below.id, below);
  }
  return [...all.values()];
}

function expand(pattern: string, caller: Caller): Worker[] {
  const byName = new Map<string, Worker>();
  for (const worker of matchAll(pattern, caller.scope)) {
    if (worker.head || !(pattern.startsWith("/") || isNear(worker, caller))) continue;
    if ((byName.get(worker.name)?.phase ?? "closed") === "closed") byName.set(worker.name, worker);
  }
  if (byName.size > 0) return [...byName.values()];
  throw new HerdError(
    "not_found",
    `No worker${pattern.startsWith("/") ? "" : " of yours or of this project"} matches ${pattern}.`,
    "See them all with herd ls --all. ** matches any depth, and a leading / covers everyone's.",
  );
}

function isNear(worker: Worker, caller: Caller): boolean {
  return worker.owner === caller.owner || worker.project === caller.project;
}

function unique(workers: Worker[]): Worker[] {
  return [...new Map(workers.map((worker) => [worker.id, worker])).values()];
}
