import { appendFileSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Json } from "./model/steps.ts";

export const AGENTS = ["claude", "codex", "gemini", "opencode"];
export const AGENT_BIN = resolve(import.meta.dir, "../agents/node_modules/.bin");

const CLAUDE_STATE = ".claude.json";
const CODEX_CONFIG = ".codex/config.toml";
const GEMINI_TRUST = ".gemini/trustedFolders.json";

export function agentEnv(modelUrl: string) {
  return {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_AUTH_TOKEN: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
    DO_NOT_TRACK: "1",
    SCRIPTED_MODEL_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_API_KEY: "dummy",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    // opencode installs its plugin package at start-up, and has no switch for that.
    npm_config_offline: "true",
  };
}

/** Settings as they are after onboarding, pointed at the scripted model and at nothing else. */
export function configureAgents(home: string, modelUrl: string) {
  const files = {
    [CLAUDE_STATE]: { hasCompletedOnboarding: true, projects: {} },
    [CODEX_CONFIG]: codexConfig(modelUrl),
    [GEMINI_TRUST]: {},
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    },
    ".config/opencode/opencode.json": {
      model: "anthropic/scripted",
      autoupdate: false,
      share: "disabled",
      enabled_providers: ["anthropic"],
      provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: "dummy" }, models: { scripted: {} } } },
    },
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
}

export function trustFolder(home: string, folder: string) {
  const dir = realpathSync(folder);
  editJson(join(home, CLAUDE_STATE), ({ projects }) => {
    projects[dir] = { ...projects[dir], hasTrustDialogAccepted: true };
  });
  editJson(join(home, GEMINI_TRUST), (folders) => {
    folders[dir] = "TRUST_FOLDER";
  });
  const table = `[projects.${JSON.stringify(dir)}]`;
  const codex = join(home, CODEX_CONFIG);
  if (!readFileSync(codex, "utf8").includes(table)) appendFileSync(codex, `\n${table}\ntrust_level = "trusted"\n`);
}

const codexConfig = (modelUrl: string) => `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

function editJson(path: string, edit: (value: Json) => void) {
  const value = JSON.parse(readFileSync(path, "utf8"));
  edit(value);
  writeFileSync(path, JSON.stringify(value));
}
