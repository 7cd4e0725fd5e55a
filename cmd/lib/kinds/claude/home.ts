import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../../base/files";
import { type Env, homeDir } from "../../base/paths";
import { ancestors, checkoutOf, projectOf } from "../../base/project";

// What herd reads from Claude Code's own folder. It writes nothing there.

export function claudeDir(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(homeDir(env), ".claude");
}

/** Whether the user has told Claude to trust the folder. Trust does not pass into a repository from a folder above. */
export function isTrusted(cwd: string, env: Env): boolean {
  type State = { projects?: Record<string, { hasTrustDialogAccepted?: boolean }> };
  const projects = readJson<State>(join(env.CLAUDE_CONFIG_DIR || homeDir(env), ".claude.json"))?.projects ?? {};
  const top = checkoutOf(cwd) ?? "/";
  const folders = [projectOf(cwd), ...ancestors(cwd).filter((folder) => folder.length >= top.length)];
  return folders.some((folder) => projects[folder]?.hasTrustDialogAccepted === true);
}

/** What a running Claude says of itself: `status` is idle, busy or waiting. */
export function liveSession(pid: number, env: Env): { status?: string; sessionId?: string } | null {
  return readJson(join(claudeDir(env), "sessions", `${pid}.json`));
}

export function findTranscript(session: string, cwd: string, env: Env): string | null {
  const projects = join(claudeDir(env), "projects");
  // A long folder name is cut, and ends in a hash.
  const start = cwd.replace(/[^a-zA-Z0-9]/g, "-").slice(0, 100);
  const folders = existsSync(projects) ? readdirSync(projects).filter((folder) => folder.startsWith(start)) : [];
  return folders.map((folder) => join(projects, folder, `${session}.jsonl`)).find(existsSync) ?? null;
}
