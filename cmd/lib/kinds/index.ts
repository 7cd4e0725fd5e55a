import { type Config, configPath, DEFAULTS, loadConfig } from "../base/config";
import { HerdError } from "../base/errors";
import { didYouMean, nearest } from "../base/nearest";
import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { otherKind } from "./other";
import { TABLE } from "./other/table";
import { shell } from "./shell";
import type { Kind } from "./types";

const BUILT_IN: Kind[] = [claude, codex, gemini, shell];

export function kindNames(config: Config): string[] {
  return [...new Set([...BUILT_IN.map((kind) => kind.name), ...Object.keys(TABLE), ...Object.keys(config.kinds)])];
}

/** The kind of a recorded worker. This reads no settings, which may have changed since the spawn. */
export function kindOf(name: string): Kind {
  return BUILT_IN.find((kind) => kind.name === name) ?? otherKind(name);
}

/** The kind that a spawn asks for, with the user's settings for it. */
export function configuredKind(name: string, config: Config): Kind {
  const names = kindNames(config);
  if (!names.includes(name)) {
    throw new HerdError(
      "usage",
      `There is no kind ${name}.`,
      `${didYouMean(name, names)} You can add one as [kinds.${name}] in config.toml.`,
    );
  }
  const settings = config.kinds[name] ?? {};
  const kind = BUILT_IN.find((each) => each.name === name) ?? otherKind(name, settings);
  const { command = kind.command, args = kind.args } = settings;
  return { ...kind, command, args };
}

/** The settings, unless they are wrong in a way that only the list of kinds can show. */
export function checkedConfig(): Config {
  const config = loadConfig();
  const wrong = (problem: string, hint: string): HerdError =>
    new HerdError("usage", `${configPath()}: ${problem}`, hint);
  const names = kindNames(config);
  if (!names.includes(config.default_kind))
    throw wrong(`default_kind is ${config.default_kind}, which is no kind.`, didYouMean(config.default_kind, names));
  for (const [name, { command, model_flag, effort_flag }] of Object.entries(config.kinds)) {
    // A misspelt name would pass for a new kind, and its settings would do nothing.
    const meant = !command && nearest(name, kindNames(DEFAULTS), name.length > 4 ? 2 : 1);
    if (meant && meant !== name)
      throw wrong(`kinds.${name} is no kind.`, `Did you mean ${meant}? If it is a new one, give it a command.`);
    if ((model_flag || effort_flag) && BUILT_IN.some((kind) => kind.name === name))
      throw wrong(`kinds.${name} takes no model_flag or effort_flag, as herd knows its flags.`, "Remove that line.");
  }
  return config;
}
