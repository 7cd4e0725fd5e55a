import { join } from "node:path";
import { HerdError } from "../../base/errors";
import { writePrivate } from "../../base/files";
import type { Flags } from "../../store/types";
import { flagValue, takeFlag } from "../args";
import { commandOf } from "../child";
import type { Launch } from "../types";
import { ownPolicies } from "./home";

const RULE = /^(?:run_shell_command\((?<prefix>.*[^*\s])\)|[a-z][\w.-]*\*?)$/;
/** These would give Gemini another task, conversation or folder than the one that herd follows. */
const RESERVED = /^(-[pirw]|--(prompt|prompt-interactive|resume|session-file|worktree|acp))(=|$)/;

export function validate({ args, allow }: Flags): void {
  const rule = allow.find((each) => !RULE.test(each));
  if (rule !== undefined) {
    throw new HerdError(
      "usage",
      `Gemini has no rule like ${rule}.`,
      "Give a tool's name, such as web_fetch, or the start of a command: --allow 'run_shell_command(npm test)'",
    );
  }
  const reserved = args.find((arg) => RESERVED.test(arg));
  if (reserved) {
    throw new HerdError(
      "usage",
      `herd could not follow a Gemini that is started with ${reserved}.`,
      "Leave it out of -a. herd has its own send, resume and --worktree.",
    );
  }
}

export function geminiArgv(launch: Launch): string[] {
  const { args, model } = launch.flags;
  const own = model ? [...takeFlag(args, "-m", "--model").rest, `--model=${model}`] : args;
  return [...commandOf(launch), ...own, ...policies(launch).map((path) => `--policy=${path}`)];
}

/** Not `--allowed-tools`, under which one allowed command has all others refused, with nobody asked. */
function policies({ flags, env, privateDir }: Launch): string[] {
  if (flags.allow.length === 0) return [];
  const rules = flags.allow.map((rule) => {
    const prefix = RULE.exec(rule)?.groups?.prefix;
    const target = prefix
      ? `toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(prefix)}`
      : `toolName = ${JSON.stringify(rule)}`;
    // The lowest priority, so that the user's own rules win.
    return `[[rule]]\n${target}\ndecision = "allow"\npriority = 0\n`;
  });
  const own = flagValue(flags.args, "--policy") === undefined ? ownPolicies(env) : [];
  return [...own, writePrivate(join(privateDir, "policy.toml"), rules.join("\n"))];
}
