import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { HerdError } from "../base/errors";
import { readText } from "../base/files";
import { configHome, isDirectory } from "../base/paths";
import { checkoutOf } from "../base/project";
import type { Caller } from "./caller";

/** The role's folder, or null if there is none inside `rolesDir`. A key may hold slashes, and cannot climb out. */
export function roleFolder(rolesDir: string, key: string): string | null {
  const folder = resolve(rolesDir, key);
  if (key.includes("\0") || !isDirectory(folder)) return null;
  return realpathSync(folder).startsWith(`${realpathSync(rolesDir)}/`) ? folder : null;
}

/** A role's system prompt: its `prompt.md`. Null if there is no such role. */
export function readRole(rolesDir: string, key: string): string | null {
  const folder = roleFolder(rolesDir, key);
  const prompt = folder && readText(join(folder, "prompt.md"))?.replaceAll("\r\n", "\n");
  return prompt?.trim() ? prompt : null;
}

/** For `--role`: from `roles/` in the caller's folder, at the top of its checkout, or beside config.toml. */
export function findRole(key: string, caller: Caller): string {
  const places = new Set([caller.cwd, checkoutOf(caller.cwd) ?? caller.cwd, join(configHome(), "herd")]);
  const dirs = [...places].map((place) => join(place, "roles"));
  for (const dir of dirs) {
    const prompt = readRole(dir, key);
    if (prompt !== null) return prompt;
  }
  throw new HerdError(
    "not_found",
    `There is no role ${key} in ${dirs.join(" or ")}.`,
    "A role is a folder in there that holds a prompt.md.",
  );
}
