import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { HerdError, messageOf } from "../base/errors";
import { readText } from "../base/files";
import { type Env, expandPath, isDirectory } from "../base/paths";
import { holdsKey } from "./secret";
import { invalid, Settings } from "./settings";

/** workestrator.yaml, with its defaults filled in and its paths absolute. */
export interface DispatchConfig {
  /** The file's real path, by which a dispatcher finds what an earlier one left. */
  path: string;
  pearscarf: { url: string; apiKey: string | null; transport: "http" | "sse"; timeoutMs: number };
  pollMs: number;
  maxAgents: number;
  maxAttempts: number;
  retryPauseMs: number;
  wakeDebounceMs: number;
  rolesDir: string;
  workspaceDir: string;
  eventLog: string;
  agent: {
    model: string;
    /** Other models that an intent may ask for. */
    allowedModels: string[];
    maxTurns: number;
    defaultDurationMs: number;
    /** The longest that an intent may ask for. */
    maxDurationMs: number;
    /** In place of Claude's default arguments. */
    args: string[] | null;
    allow: string[];
    headless: boolean;
  };
  /** What is doubtful in the file, though not wrong. */
  warnings: string[];
}

export async function loadDispatchConfig(file = "workestrator.yaml", env: Env = process.env): Promise<DispatchConfig> {
  const given = expandPath(file);
  const source = isDirectory(given) ? null : readText(given);
  if (source === null) {
    throw invalid(`There is no file ${given}.`, "Name one with --config. It needs only pearscarf.mcp_url.");
  }
  if (source.includes("\0")) throw invalid(`${given} is UTF-16, or is not text.`, "Save it as UTF-8.");
  try {
    return configFrom(new Settings(parseYaml(source), env), realpathSync(given));
  } catch (error) {
    throw error instanceof HerdError ? invalid(`${given}: ${error.message}`, error.hint) : error;
  }
}

/** What comes with text that was pasted from a web page. The parser names neither, nor any line. */
const PASTED = { "```": "a Markdown fence", "\u00a0": "a no-break space" };

function parseYaml(source: string): unknown {
  try {
    return Bun.YAML.parse(source) ?? {};
  } catch (error) {
    for (const [text, name] of Object.entries(PASTED)) {
      const line = source.split("\n").findIndex((each) => each.includes(text)) + 1;
      if (line > 0) throw invalid(`It is not valid YAML, and line ${line} has ${name}.`, "Take that out.");
    }
    throw invalid(`${messageOf(error)}.`, "Check its quotes and colons, and indent with spaces.");
  }
}

function configFrom(settings: Settings, path: string): DispatchConfig {
  const place = (key: string, usual: string): string => expandPath(settings.text(key) ?? usual, dirname(path));
  const defaultDurationMs = settings.duration("agent.default_max_duration_seconds") ?? 3_600_000;
  const config = {
    path,
    pearscarf: serverFrom(settings),
    pollMs: settings.duration("orchestrator.poll_interval_seconds") ?? 30_000,
    maxAgents: settings.count("orchestrator.max_concurrent_agents") ?? 4,
    maxAttempts: settings.count("orchestrator.max_attempts") ?? 3,
    retryPauseMs: settings.duration("orchestrator.retry_pause_seconds", { zero: true }) ?? 30_000,
    wakeDebounceMs: settings.duration("orchestrator.coordinator_wake_debounce_seconds", { zero: true }) ?? 300_000,
    rolesDir: place("roles.dir", "roles"),
    workspaceDir: place("workspace.dir", ".workestrator/workspaces"),
    eventLog: place("events.log_path", ".workforce/events.jsonl"),
    agent: {
      model: settings.text("agent.model") ?? "claude-sonnet-4-5",
      allowedModels: settings.list("agent.allowed_models") ?? [],
      maxTurns: settings.count("agent.max_turns") ?? 50,
      defaultDurationMs,
      maxDurationMs: settings.duration("agent.max_duration_seconds") ?? defaultDurationMs,
      args: settings.list("agent.args", { split: true }) ?? null,
      allow: settings.list("agent.allow") ?? [],
      headless: settings.choice("agent.headless", { true: true, false: false, yes: true, no: false }) ?? true,
    },
  };
  if (holdsKey(JSON.stringify(config.agent), config.pearscarf.apiKey)) {
    throw invalid("The agent section holds the key, which any user could then see with ps.", "Take it out of there.");
  }
  const keyless = isPlaceholder(settings) ? [`${KEY} uses a variable that is not set, so no key is sent.`] : [];
  return { ...config, warnings: [...keyless, ...settings.strays()] };
}

const KEY = "pearscarf.api_key";
const ADDRESS = "pearscarf.mcp_url";

/** No key holds a dollar sign, so one that is left is a variable that something failed to expand. */
function isPlaceholder(settings: Settings): boolean {
  return settings.unset(KEY).length > 0 || (settings.text(KEY) ?? "").includes("$");
}

function serverFrom(settings: Settings): DispatchConfig["pearscarf"] {
  const written = settings.text(ADDRESS);
  const url = URL.parse(written ?? "");
  const example = "Under pearscarf:, write for example mcp_url: http://localhost:8091/mcp";
  if (!url || !/^https?:$/.test(url.protocol)) {
    const [empty] = settings.empty(ADDRESS);
    const problem = written ? "is not an http or https URL" : "is missing";
    throw invalid(`${ADDRESS} ${empty ? `uses ${empty}, which is empty` : problem}.`, example);
  }
  const apiKey = isPlaceholder(settings) ? null : (settings.text(KEY) ?? null);
  if (apiKey !== null && !/^[!-~]+$/.test(apiKey)) {
    throw invalid(`${KEY} holds a space, or a character that no key has.`, "Give the key alone, without Bearer.");
  }
  const usual = /\/sse\/?$/.test(url.pathname) ? "sse" : "http";
  return {
    url: url.href,
    apiKey,
    transport: settings.choice("pearscarf.transport", { http: "http", sse: "sse" } as const) ?? usual,
    timeoutMs: settings.duration("pearscarf.timeout_seconds") ?? 30_000,
  };
}
