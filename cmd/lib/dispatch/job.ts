import { messageOf } from "../base/errors";
import { checkText } from "../workers/create";
import { readRole } from "../workers/roles";
import type { DispatchConfig } from "./config";
import { numberOf } from "./settings";
import type { Intent } from "./source";

/** How an intent is to be run here. */
export interface Job {
  role: string;
  prompt: string;
  model: string;
  timeoutMs: number;
  budgetUsd: number | null;
  /** What the intent asked for and does not get. */
  denied: string[];
}

/** Returns the function that gives an intent's job, or why it has none. It reads each role once. */
export function jobFinder(config: DispatchConfig): (intent: Intent) => Job | string {
  const prompts = new Map<string, string | null>();

  function promptOf(role: string, coordinator: boolean): string | null {
    const key = `${coordinator} ${role}`;
    if (!prompts.has(key)) prompts.set(key, readRole(config.rolesDir, role, { coordinator }));
    return prompts.get(key) ?? null;
  }

  return (intent) => {
    if (intent.runtime !== "claude") return `It is for the runtime ${intent.runtime}.`;
    const roles = [intent.owner, intent.ownerRole].filter((role) => role !== null);
    if (roles.length === 0) return "It has no owner and no owner_role.";
    try {
      checkText(intent.body, "body");
      for (const role of roles) {
        const prompt = promptOf(role, intent.coordinator);
        if (prompt !== null) return { role, prompt, ...limitsFor(intent, config.agent) };
      }
    } catch (error) {
      return messageOf(error);
    }
    return `There is no role ${roles.join(" or ")} in ${config.rolesDir}.`;
  };
}

/** Anyone with a key can write an intent, so it gets no more than the config file allows. */
function limitsFor({ runtimeConfig }: Intent, agent: DispatchConfig["agent"]): Omit<Job, "role" | "prompt"> {
  function amount(key: string): number | null {
    const given = runtimeConfig[key] ?? null;
    if (given === null) return null;
    if (numberOf(given) > 0 && Number.isFinite(numberOf(given))) return numberOf(given);
    throw new Error(`Its runtime_config.${key} is not a number above 0.`);
  }

  if (runtimeConfig.chrome_required && !agent.args?.includes("--chrome")) {
    throw new Error("It needs Chrome, and agent.args has no --chrome.");
  }
  const denied: string[] = [];
  const wanted = String(runtimeConfig.model || agent.model);
  const model = agent.allowedModels.includes(wanted) ? wanted : agent.model;
  if (model !== wanted) denied.push(`the model ${wanted}, which is not in agent.allowed_models`);
  const seconds = amount("max_duration_seconds");
  const timeoutMs =
    seconds === null ? agent.defaultDurationMs : Math.min(Math.ceil(seconds * 1000), agent.maxDurationMs);
  if (seconds !== null && seconds * 1000 > timeoutMs)
    denied.push(`${seconds}s, which is past agent.max_duration_seconds`);
  return { model, timeoutMs, budgetUsd: amount("max_budget_usd"), denied };
}
