import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../../base/files";
import { type Env, homeDir } from "../../base/paths";
import { ancestors } from "../../base/project";
import { flagValue } from "../args";
import type { Launch } from "../types";

// What herd reads from Codex's own folder. It writes nothing there.

function codexDir(env: Env): string {
  return env.CODEX_HOME || join(homeDir(env), ".codex");
}

export function profilePath(name: string, env: Env): string {
  return join(codexDir(env), `${name}.config.toml`);
}

/** Transcripts are filed by the local date, and Codex may have another time zone than its keeper. */
export function transcriptFolders({ env }: Launch): string[] {
  return [-1, 0, 1].map((days) => {
    const date = new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
    return join(codexDir(env), "sessions", ...date.split("-"));
  });
}

/** Whether the user may have instructions of their own, which herd's would replace. */
export function hasOwnInstructions({ flags, cwd, env }: Launch): boolean {
  const profile = flagValue(flags.args, "-p", "--profile");
  const files = [
    "/etc/codex/config.toml",
    join(codexDir(env), "config.toml"),
    ...(profile ? [profilePath(profile, env)] : []),
    ...ancestors(cwd).map((folder) => join(folder, ".codex/config.toml")),
  ];
  return [...flags.command, ...flags.args, ...files.map(readText)].some((text) =>
    text?.includes("developer_instructions"),
  );
}

/** What a worker must be able to write besides its folder. */
export function workerFolders({ dataDir, reportPath }: Launch): string[] {
  return [dataDir, dirname(reportPath)].filter((folder) => existsSync(folder));
}
