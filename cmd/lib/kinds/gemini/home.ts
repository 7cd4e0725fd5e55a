import { join } from "node:path";
import { readJson, readText } from "../../base/files";
import { type Env, homeDir } from "../../base/paths";
import type { Launch } from "../types";

function geminiDir(env: Env): string {
  return join(env.GEMINI_CLI_HOME || homeDir(env), ".gemini");
}

/** Gemini's scratch folder for the project, which its tools may read. Null until it has run there. */
export function scratchDir({ cwd, env }: Launch): string | null {
  const { projects } = readJson<{ projects?: Record<string, string> }>(join(geminiDir(env), "projects.json")) ?? {};
  const slug = projects?.[cwd] ?? projects?.[cwd.toLowerCase()];
  return slug ? join(geminiDir(env), "tmp", slug) : null;
}

export function transcriptFolders(launch: Launch): string[] {
  const scratch = scratchDir(launch);
  return scratch ? [join(scratch, "chats")] : [];
}

/** The user's own policies, which Gemini would stop loading once it is given `--policy`. */
export function ownPolicies(env: Env): string[] {
  const settings = Bun.JSONC.parse(readText(join(geminiDir(env), "settings.json"))?.trim() || "{}");
  const { policyPaths = [] } = settings as { policyPaths?: string[] };
  return policyPaths.length > 0 ? policyPaths : [join(geminiDir(env), "policies")];
}
