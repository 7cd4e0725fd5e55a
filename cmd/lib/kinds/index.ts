import { type Config, configPath } from "../base/config";
import { HerdError } from "../base/errors";
import { didYouMean } from "../base/nearest";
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
  const builtIn = BUILT_IN.find((kind) => kind.name === name);
  if (builtIn && (settings.model_flag || settings.effort_flag)) {
    throw new HerdError(
      "usage",
      `${configPath()}: kinds.${name} takes no model_flag or effort_flag, as herd knows its flags.`,
      "Remove that line.",
    );
  }
  const kind = builtIn ?? otherKind(name, settings);
  const { command = kind.command, args = kind.args } = settings;
  return { ...kind, command, args };
}
