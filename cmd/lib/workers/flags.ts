import type { Config } from "../base/config";
import { type Duration, parseDuration } from "../base/duration";
import { HerdError } from "../base/errors";
import { splitWords } from "../base/words";
import type { Kind } from "../kinds/types";
import type { Flags, GcPolicy } from "../store/types";

export const GC_POLICIES: GcPolicy[] = ["auto", "immediate", "never"];

export interface AgentOptions {
  /** The agent program. The default is `claude`, or config.toml's `default_kind`. */
  kind?: string;
  /** The agent's own arguments, in place of the kind's defaults. */
  args?: string | string[];
  model?: string;
  effort?: string;
  /** Appends `roles/<role>/prompt.md` to the system prompt. */
  role?: string;
  /** Appends this text to the system prompt. */
  system?: string;
  /** Rules for the agent's own permission system, such as `Bash(npm test:*)`. */
  allow?: string[];
  env?: Record<string, string>;
  /** Fails each task that runs for longer. Time queued or paused does not count. */
  timeout?: Duration;
  gc?: GcPolicy;
  /** A command that must pass, in the worker's folder, before a task is `done`. */
  check?: string;
  /** How many times the worker may try to pass the check. */
  attempts?: number;
}

/** Checks the options against what the kind can do. */
export function flagsFor(kind: Kind, options: AgentOptions, config: Config): Flags {
  const { model = null, effort = null, allow = [], gc = "auto", attempts = 3 } = options;
  for (const [flag, given] of [
    ["model", model],
    ["effort", effort],
    ["allow", allow[0]],
  ] as const) {
    if (given && !kind.can[flag]) {
      throw new HerdError(
        "usage",
        `herd has no way to give --${flag} to the kind ${kind.name}.`,
        "Leave it out, or pass the agent's own arguments with -a.",
      );
    }
  }
  if (!GC_POLICIES.includes(gc))
    throw new HerdError("usage", `There is no gc policy ${gc}.`, `Use ${GC_POLICIES.join(", ")}.`);
  if (!Number.isInteger(attempts) || attempts < 1) {
    throw new HerdError("usage", "--attempts must be a whole number from 1 up.", "Try --attempts 3.");
  }
  const flags: Flags = {
    command: kind.command,
    args: splitWords(options.args ?? kind.args, "-a"),
    model,
    effort,
    allow,
    gc,
    gcAfterMs: config.gc_after,
    retryPauseMs: config.retry_pause,
    timeoutMs: taskTimeout(options.timeout),
    check: options.check || null,
    // A command cannot read a check's output, and would only do the same again.
    attempts: kind.reportsBy === "output" ? 1 : attempts,
  };
  kind.validate?.(flags);
  return flags;
}

export function taskTimeout(timeout: Duration | undefined): number | null {
  const ms = timeout === undefined ? null : parseDuration(timeout, "--timeout");
  if (ms === 0)
    throw new HerdError("usage", "A --timeout of 0 would fail the task at once.", "Leave it out for no limit.");
  return ms;
}
