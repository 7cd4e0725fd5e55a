import { parseJson } from "../base/files";
import type { Env } from "../base/paths";

/** Holds what the variables were before herd set them, null for unset. */
const FORMER = "HERD_FORMER_ENV";

/** Sets variables for one agent, in a way that its own workers can undo. */
export function withLaunchVariables(env: Env, variables: Env): Env {
  const former = Object.keys(variables).map((name) => [name, env[name] ?? null]);
  return former.length === 0 ? env : { ...env, ...variables, [FORMER]: JSON.stringify(Object.fromEntries(former)) };
}

export function withoutLaunchVariables({ [FORMER]: saved = "", ...env }: Env): Env {
  const former = Object.entries(parseJson<Record<string, string | null>>(saved) ?? {});
  return { ...env, ...Object.fromEntries(former.map(([name, value]) => [name, value ?? undefined])) };
}
