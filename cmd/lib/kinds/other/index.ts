import type { KindSettings } from "../../base/config";
import { splitWords } from "../../base/words";
import type { Kind } from "../types";
import { OtherTab } from "./tab";
import { TABLE } from "./table";

/** A kind that herd knows only by its screen: a row of the table, or one from config.toml. */
export function otherKind(name: string, settings: KindSettings = {}): Kind {
  const row = Object.hasOwn(TABLE, name) ? TABLE[name] : undefined;
  const { model_flag = row?.model_flag, effort_flag } = settings;
  return {
    name,
    command: row?.command ?? [name],
    args: [],
    reportsBy: "file",
    can: { headless: false, model: Boolean(model_flag), effort: Boolean(effort_flag), allow: false, resume: false },
    validate(flags) {
      // The keeper reads no settings, so it could not tell which flags these are.
      flags.args.push(...withValue(model_flag, flags.model), ...withValue(effort_flag, flags.effort));
    },
    start(launch, listener) {
      if (!launch.pane) throw new Error(`${name} needs a terminal`);
      return new OtherTab(launch, launch.pane, listener, row?.env?.(launch) ?? {});
    },
  };
}

/** A flag that ends in `=` takes its value in the same word. */
function withValue(flag: string | undefined, value: string | null): string[] {
  if (!flag || !value) return [];
  const words = splitWords(flag, `The flag ${flag} in config.toml`);
  return flag.endsWith("=") ? [...words.slice(0, -1), `${words.at(-1)}${value}`] : [...words, value];
}
