import { realpathSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../../package.json";
import { readText } from "../base/files";
import { type Env, homeDir, isDirectory } from "../base/paths";
import { PROGRAMS } from "../base/self";
import { claudeDir } from "../kinds/claude/home";
import { REFERENCES, SKILL } from "../kinds/claude/skill";
import { type Finding, ok, warning } from "./finding";
import { findProgram } from "./program";

const INSTALL = "Run ./install.sh from this version's checkout or release archive.";

/** A head runs herd's commands by their names. */
export function checkCommands(env: Env): Finding {
  const found = PROGRAMS.map((name) => ({
    name,
    path: findProgram(name, env),
  }));
  const missing = found.filter(({ path }) => !path).map(({ name }) => name);
  if (missing.length > 0)
    return warning(
      "herd",
      `${version}, but not on the PATH: ${missing.join(", ")}.`,
      `${INSTALL} It says what to add.`,
    );
  const other = found.find(
    ({ path }) => Bun.isStandaloneExecutable && realpathSync(path ?? "") !== realpathSync(process.execPath),
  );
  if (!other) return ok("herd", `${version}, at ${found[0]?.path}`);
  const detail = `${version}, at ${process.execPath}, but the PATH leads to another: ${other.path}.`;
  return warning("herd", detail, "Remove one, or put this one's folder first on the PATH.");
}

/** Where the agents that are installed look for skills. */
export function skillFolders(env: Env): string[] {
  const shared = join(homeDir(env), ".agents/skills/herd");
  const hasReader = isDirectory(shared) || ["codex", "gemini"].some((agent) => findProgram(agent, env));
  return [join(claudeDir(env), "skills/herd"), ...(hasReader ? [shared] : [])];
}

export function checkSkill(folder: string): Finding {
  const references = Object.entries(REFERENCES).map(([file, text]) => [`references/${file}`, text] as const);
  if (!isDirectory(folder))
    return warning("skill", `There is none in ${folder}. A head from herd-up needs none.`, INSTALL);
  const lines = (text: string | null): string | undefined => text?.replaceAll("\r\n", "\n").trimEnd();
  const differing = [["SKILL.md", SKILL] as const, ...references]
    .filter(([file, text]) => lines(readText(join(folder, file))) !== lines(text))
    .map(([file]) => file);
  if (differing.length === 0) return ok("skill", `${folder} matches this herd`);
  const detail = `${folder} differs from this herd's in ${differing.join(", ")}.`;
  return warning("skill", detail, `${INSTALL} It keeps a copy of a skill that you have edited.`);
}
