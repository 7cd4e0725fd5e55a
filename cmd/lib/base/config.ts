import { realpathSync } from "node:fs";
import { join } from "node:path";
import { parseDuration } from "./duration";
import { HerdError, messageOf } from "./errors";
import { readText } from "./files";
import { didYouMean } from "./nearest";
import { configHome, expandPath, homeDir, isDirectory } from "./paths";
import { splitWords } from "./words";

export interface KindSettings {
  command?: string[];
  args?: string[];
  cap?: number;
  /** The flags that carry `--model` and `--effort`, for kinds that herd has no file for. */
  model_flag?: string;
  effort_flag?: string;
}

export interface ProjectSettings {
  setup?: string;
  check?: string;
}

/** The keys of config.toml. Durations are in milliseconds. */
export interface Config {
  default_kind: string;
  cap: number;
  gc_after: number;
  retention: number;
  retry_pause: number;
  kinds: Record<string, KindSettings>;
  /** By the project's real path. */
  projects: Record<string, ProjectSettings>;
}

export const DEFAULTS: Config = {
  default_kind: "claude",
  cap: 25,
  gc_after: 10 * 60_000,
  retention: 30 * 86_400_000,
  retry_pause: 10_000,
  kinds: {},
  projects: {},
};

export function configPath(): string {
  return join(configHome(), "herd/config.toml");
}

export function loadConfig(): Config {
  const path = configPath();
  const source = readText(path);
  if (source === null) return DEFAULTS;
  try {
    return { ...DEFAULTS, ...settings(Bun.TOML.parse(source), "") };
  } catch (error) {
    const hint = error instanceof HerdError ? error.hint : "Correct the TOML, and save the file as UTF-8.";
    throw new HerdError("usage", `${path}: ${messageOf(error)}`, hint, error);
  }
}

type Reader<T> = (value: unknown, key: string) => T;

function wrong(key: string, expected: string, value: unknown, example: string): HerdError {
  return new HerdError("usage", `${key} must be ${expected}, but it is ${JSON.stringify(value)}.`, `Write ${example}.`);
}

const text: Reader<string> = (value, key) => {
  if (typeof value === "string") return value;
  throw wrong(key, "text", value, "it in quotes");
};

const count: Reader<number> = (value, key) => {
  if (/^[1-9]\d*$/.test(String(value))) return Number(value);
  throw wrong(key, "a whole number from 1 up", value, "cap = 8, for example");
};

const duration: Reader<number> = (value, key) => parseDuration(String(value), key);

const words: Reader<string[]> = (value, key) =>
  splitWords(Array.isArray(value) ? value.map((word) => text(word, key)) : text(value, key), key);

function entriesOf(value: unknown, key: string): [string, unknown][] {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return Object.entries(value);
  throw wrong(key, "a table", value, `[${key}] on a line of its own, above its keys`);
}

function table<T>(readers: { [K in keyof T]-?: Reader<T[K]> }): Reader<Partial<T>> {
  return (value, parent) => {
    const read: Partial<T> = {};
    for (const [name, item] of entriesOf(value, parent)) {
      const key = parent ? `${parent}.${name}` : name;
      if (!Object.hasOwn(readers, name)) {
        throw new HerdError("usage", `${key} is not a setting.`, didYouMean(name, Object.keys(readers)));
      }
      read[name as keyof T] = readers[name as keyof T](item, key);
    }
    return read;
  };
}

function tables<T>(reader: Reader<T>, rename: (name: string) => string): Reader<Record<string, T>> {
  return (value, key) =>
    Object.fromEntries(entriesOf(value, key).map(([name, item]) => [rename(name), reader(item, `${key}.${name}`)]));
}

function projectKey(path: string): string {
  const full = expandPath(path, homeDir());
  return isDirectory(full) ? realpathSync(full) : full;
}

const settings = table<Config>({
  default_kind: (value, key) => text(value, key).toLowerCase(),
  cap: count,
  gc_after: duration,
  retention: duration,
  retry_pause: duration,
  kinds: tables(
    table<KindSettings>({ command: words, args: words, cap: count, model_flag: text, effort_flag: text }),
    (name) => name.toLowerCase(),
  ),
  projects: tables(table<ProjectSettings>({ setup: text, check: text }), projectKey),
});
