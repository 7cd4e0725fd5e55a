import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { HerdError } from "../base/errors";
import { readText } from "../base/files";
import { configHome, isDirectory } from "../base/paths";
import { checkoutOf } from "../base/project";
import type { Caller } from "./caller";

/** The role's folder, or null if there is none inside `rolesDir`. A key may hold slashes, and cannot climb out. */
function roleFolder(rolesDir: string, key: string): string | null {
  const folder = resolve(rolesDir, key);
  if (key.includes("\0") || !isDirectory(folder)) return null;
  return realpathSync(folder).startsWith(`${realpathSync(rolesDir)}/`) ? folder : null;
}

/** A role's system prompt: `soul.md` and `skills.md` with the files that go with them, else `prompt.md`, else null. */
export function readRole(rolesDir: string, key: string, { coordinator = false } = {}): string | null {
  const folder = roleFolder(rolesDir, key);
  if (!folder) return null;
  const [soul, skills] = [readPart(folder, "soul.md"), readPart(folder, "skills.md")];
  if (!soul?.trim() || skills === null) {
    const prompt = readPart(folder, "prompt.md");
    return prompt?.trim() ? prompt : null;
  }
  const shared = ["_pearscarf.md", "_psc_consumer.md", ...(coordinator ? ["_coordinator.md"] : [])];
  return [...shared.map((file) => readPart(rolesDir, file)), soul, skills, readPart(folder, "op-delta.md")]
    .map((part) => part?.trim())
    .filter(Boolean)
    .join("\n\n---\n\n");
}

function readPart(folder: string, file: string): string | null {
  return readText(join(folder, file))?.replaceAll("\r\n", "\n") ?? null;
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
    "A role is a folder in there that holds a prompt.md, or a soul.md and a skills.md.",
  );
}
