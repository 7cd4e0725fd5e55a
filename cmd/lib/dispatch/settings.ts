import { HerdError } from "../base/errors";
import { nearest } from "../base/nearest";
import type { Env } from "../base/paths";
import { oneLine } from "../base/text";
import { splitWords } from "../base/words";

const VARIABLE = /\$(?:\{([^}]*)\}|(\w+))/g;
const LONGEST_SECONDS = 2_000_000;

export function invalid(problem: string, hint: string): HerdError {
  return new HerdError("usage", problem, hint);
}

/** The number that a number or a numeric string is, else NaN. */
export function numberOf(value: unknown): number {
  return typeof value === "number" || (typeof value === "string" && value.trim() !== "") ? Number(value) : Number.NaN;
}

/** The values of a parsed YAML file, by `section.key`. A key with no value counts as left out. */
export class Settings {
  readonly #values = new Map<string, unknown>();
  readonly #known = new Set<string>();

  constructor(
    document: unknown,
    private readonly env: Env,
  ) {
    if (!isMapping(document)) {
      throw invalid("It is not one YAML document of sections.", "Start it with pearscarf: on a line of its own.");
    }
    for (const [section, keys] of Object.entries(document)) {
      if (!isMapping(keys)) this.#values.set(section.toLowerCase(), keys);
      else for (const [key, value] of Object.entries(keys)) this.#values.set(`${section}.${key}`.toLowerCase(), value);
    }
  }

  /** The variables in a value that are not set, as they are written. */
  unset(key: string): string[] {
    return this.#variables(key, (value) => value === undefined);
  }

  empty(key: string): string[] {
    return this.#variables(key, (value) => value === "");
  }

  text(key: string): string | undefined {
    const value = this.#raw(key);
    if (value === undefined) return undefined;
    // The value is not shown, as it may be the key.
    if (typeof value === "object")
      throw invalid(`${key} must be one value, not a list or section.`, "Put it in quotes.");
    const [unset] = this.unset(key);
    if (unset) {
      const hint = unset.includes(":-")
        ? "Defaults are not supported: write the value."
        : "Export it, or write the value.";
      throw invalid(`${key} uses ${unset}, which is not set.`, hint);
    }
    return this.#expand(String(value)).trim() || undefined;
  }

  count(key: string): number | undefined {
    return this.#number(key, "a whole number from 1 up", (value) => Number.isSafeInteger(value) && value >= 1);
  }

  /** Written in seconds, and returned in milliseconds. */
  duration(key: string, { zero = false } = {}): number | undefined {
    const expected = `a number of seconds ${zero ? "from 0" : "above 0 and"} up to ${LONGEST_SECONDS}`;
    const seconds = this.#number(key, expected, (value) => (zero ? value >= 0 : value > 0) && value <= LONGEST_SECONDS);
    return seconds && Math.ceil(seconds * 1000);
  }

  choice<T>(key: string, choices: Record<string, T>): T | undefined {
    const word = this.text(key)?.toLowerCase();
    if (word === undefined) return undefined;
    if (Object.hasOwn(choices, word)) return choices[word];
    throw invalid(`${key} cannot be ${oneLine(word, 40)}.`, `Use ${Object.keys(choices).join(", ")}.`);
  }

  /** A list, or one value. With `split`, that value is a command line's words. */
  list(key: string, { split = false } = {}): string[] | undefined {
    const value = this.#raw(key);
    if (value === undefined) return undefined;
    const items: unknown[] = split && typeof value === "string" ? splitWords(value, key) : [value].flat();
    if (items.some((item) => typeof item === "object")) {
      throw invalid(`${key} must be a list of words.`, "Put each one in quotes.");
    }
    return items.map((item) => this.#expand(String(item)));
  }

  /** Call it after every key has been read. */
  strays(): string[] {
    const known = [...this.#known];
    return [...this.#values].flatMap(([key, value]) => {
      if (this.#known.has(key) || value === null) return [];
      const guess = nearest(key, known, 3) ?? known.find((each) => each.endsWith(`.${key.split(".").at(-1)}`));
      return `${oneLine(key, 60)} is not a setting, and is ignored.${guess ? ` Did you mean ${guess}?` : ""}`;
    });
  }

  #raw(key: string): unknown {
    this.#known.add(key);
    const [section = ""] = key.split(".");
    if (this.#values.get(section)) {
      throw invalid(
        `${section} must be a section.`,
        "Indent its keys on the lines below, with a space after each colon.",
      );
    }
    return this.#values.get(key) ?? undefined;
  }

  #variables(key: string, test: (value: string | undefined) => boolean): string[] {
    const found = [...String(this.#raw(key) ?? "").matchAll(VARIABLE)];
    return found.filter(([, braced, bare]) => test(this.#lookUp(braced ?? bare))).map(([written]) => written);
  }

  #expand(text: string): string {
    return text.replace(VARIABLE, (written, braced, bare) => this.#lookUp(braced ?? bare) ?? written);
  }

  #lookUp(name = ""): string | undefined {
    return Object.hasOwn(this.env, name) ? this.env[name] : undefined;
  }

  #number(key: string, expected: string, fits: (value: number) => boolean): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    if (fits(numberOf(text))) return numberOf(text);
    throw invalid(`${key} must be ${expected}, but it is "${oneLine(text, 40)}".`, "Write it in digits, with no unit.");
  }
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
