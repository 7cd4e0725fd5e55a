import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writePrivate } from "../../base/files";
import { commandOf } from "../child";
import type { Launch } from "../types";

/** What every launch has. herd's flags take the `=` form, as several would swallow the words that follow them. */
export function claudeArgv(launch: Launch, rules: string[]): string[] {
  const { args, model, effort, allow } = launch.flags;
  const argv = [...commandOf(launch), ...args];
  if (model) argv.push(`--model=${model}`);
  if (effort) argv.push(`--effort=${effort}`);
  if (launch.session) argv.push(`--resume=${launch.session}`);
  if (launch.system !== null) {
    argv.push(`--append-system-prompt-file=${writePrivate(join(launch.privateDir, "prompt.md"), launch.system)}`);
  }
  return [...argv, ...[...rules, ...allow].map((rule) => `--allowedTools=${rule}`)];
}

/** A worker may write its own report and data folder. An Edit rule covers reading too. */
export function workerRules({ reportPath, dataDir }: Launch): string[] {
  return [...pathRules("Edit", reportPath), ...pathRules("Edit", dataDir, "/**")];
}

/** Two slashes make a rule's path absolute. Claude checks a path both as written and with its links resolved. */
export function pathRules(tool: string, path: string, glob = ""): string[] {
  const real = existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
  return [...new Set([path, real])].map((each) => `${tool}(/${each.replace(/[*?[\]\\]/g, "\\$&")}${glob})`);
}

export interface Hook {
  argv: string[];
  [option: string]: unknown;
}

/** The flag that attaches hooks to one launch. A plugin runs beside the user's `--settings`; a second one would not. */
export function pluginFlag(launch: Launch, hooks: Record<string, Hook[]>): string {
  const dir = join(launch.privateDir, "plugin");
  const events = Object.entries(hooks).map(([event, list]) => [
    event,
    [
      {
        hooks: list.map(({ argv: [command, ...args], ...options }) => ({ type: "command", command, args, ...options })),
      },
    ],
  ]);
  writePrivate(join(dir, ".claude-plugin/plugin.json"), JSON.stringify({ name: "herd" }));
  writePrivate(join(dir, "hooks/hooks.json"), JSON.stringify({ hooks: Object.fromEntries(events) }));
  return `--plugin-dir=${dir}`;
}

/** Seconds. Claude ends a hook after ten minutes unless told otherwise; this is near the most that a timer holds. */
export const HOOK_WAITS = 2_000_000;
