import type { Config } from "../base/config";
import { HerdError } from "../base/errors";
import { didYouMean } from "../base/nearest";
import { claude } from "./claude";
import { shell } from "./shell";
import type { Kind } from "./types";

const BUILT_IN: Kind[] = [claude, shell];

export function kindNames(_config: Config): string[] {
  return BUILT_IN.map((kind) => kind.name);
}

/** The kind of a recorded worker. This reads no settings, which may have changed since the spawn. */
export function kindOf(name: string): Kind {
  return BUILT_IN.find((kind) => kind.name === name) ?? shell;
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
  const kind = kindOf(name);
  const { command = kind.command, args = kind.args } = config.kinds[name] ?? {};
  return { ...kind, command, args };
}
