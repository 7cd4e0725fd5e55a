import { HerdError } from "../base/errors";
import { didYouMean } from "../base/nearest";
import type { LoopOptions } from "../loops/manage";
import type { AgentOptions } from "../workers/flags";
import type { SpawnOptions } from "../workers/spawn";
import type { MergeOptions } from "../workers/worktrees/merge";
import type { QuestionOptions, ResultOptions, ScopeOptions } from "./api";

// Nothing type-checks a workflow as it runs, and a misspelt `worktree` or `dryRun` would change the user's own checkout.

type Keys<T> = Record<keyof T, 1>;

const AGENT: Keys<Omit<AgentOptions, "check" | "attempts">> = {
  ...{ kind: 1, args: 1, model: 1, effort: 1, role: 1, system: 1 },
  ...{ allow: 1, env: 1, timeout: 1, gc: 1 },
};

const KNOWN = {
  spawn: {
    ...{ ...AGENT, name: 1, task: 1, cwd: 1, after: 1, headless: 1 },
    ...{ check: 1, attempts: 1, worktree: 1, base: 1, setup: 1 },
  } satisfies Keys<SpawnOptions>,
  ask: { ...AGENT, name: 1, cwd: 1, signal: 1, retries: 1, schema: 1 } satisfies Keys<QuestionOptions & { schema: 1 }>,
  wait: { timeout: 1, signal: 1, onAttention: 1, any: 1 } satisfies Keys<ResultOptions & { any: 1 }>,
  merge: { squash: 1, dryRun: 1, keep: 1, signal: 1, onProgress: 1 } satisfies Keys<MergeOptions>,
  scope: { killOnThrow: 1 } satisfies Keys<ScopeOptions>,
  "loop.create": {
    ...{ name: 1, schedule: 1, onceAt: 1, argv: 1, cwd: 1 },
    ...{ timeout: 1, maxConcurrency: 1, overlap: 1 },
  } satisfies Keys<LoopOptions>,
};

/** The options, unless the call has no such option. */
export function known<T>(call: keyof typeof KNOWN, options: T): T {
  const names = Object.keys(KNOWN[call]);
  const all = `Its options are ${names.join(", ")}.`;
  if (typeof options !== "object" || options === null) {
    throw new HerdError("usage", `herd.${call} takes its options as an object.`, all);
  }
  const stray = Object.keys(options).find((key) => !names.includes(key));
  if (stray === undefined) return options;
  throw new HerdError("usage", `herd.${call} has no option ${stray}.`, didYouMean(stray, names));
}
