import type { Env } from "../base/paths";

/** A shorter key is no secret, and would be found in innocent text. */
const SHORTEST = 8;

export function holdsKey(text: string, key: string | null): boolean {
  return key !== null && key.length >= SHORTEST && text.includes(key);
}

export function redact(text: string, key: string | null): string {
  return key !== null && holdsKey(text, key) ? text.replaceAll(key, "[key]") : text;
}

/** Any command of an agent's can print its environment. */
export function withoutKey(env: Env, key: string | null): Env {
  return Object.fromEntries(Object.entries(env).filter(([, value = ""]) => !holdsKey(value, key)));
}
