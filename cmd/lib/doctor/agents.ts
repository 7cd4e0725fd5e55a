import { type Config, configPath } from "../base/config";
import type { Env } from "../base/paths";
import { configuredKind, kindNames } from "../kinds";
import { examine, type Finding, ok, problem, warning } from "./finding";
import { findProgram, probe, versionAt } from "./program";

const INSTALLS: Record<string, string> = {
  claude: "npm install -g @anthropic-ai/claude-code",
  codex: "npm install -g @openai/codex",
  gemini: "npm install -g @google/gemini-cli",
};

/** A finding for each agent that is installed, or that the user relies on. Those that are `ok` can run. */
export async function checkAgents(config: Config, env: Env, hasHerdr: Promise<boolean>): Promise<Finding[]> {
  const relied = (name: string): boolean => [config.default_kind, "claude"].includes(name) || name in config.kinds;

  async function check(name: string): Promise<Finding> {
    const kind = configuredKind(name, config);
    const [program = "", ...rest] = kind.command;
    const path = findProgram(program, env);
    const fault = name === config.default_kind ? problem : warning;
    const install = INSTALLS[name] ? ` (${INSTALLS[name]})` : "";
    const orConfigure = `or set command under [kinds.${name}] in ${configPath()}.`;
    if (!path) {
      const loss = name === "claude" ? ", so herd-up cannot open a head" : "";
      return fault(name, `${program} is not on the PATH${loss}.`, `Install it${install}, ${orConfigure}`);
    }
    const probed = await probe([path, ...rest], env);
    // Only of the agents that herd runs headless is it known that they take --version.
    if (probed.failure && (kind.can.headless || !probed.starts))
      return fault(name, `${path} ${probed.failure}`, `Install it again${install}, ${orConfigure}`);
    if (kind.can.headless || (await hasHerdr)) return ok(name, versionAt(path, probed));
    return fault(name, `${versionAt(path, probed)}, but it runs only in a herdr tab.`, "Start herdr: herdr");
  }

  const worthChecking = (name: string): boolean => {
    if (name === "shell") return false;
    return relied(name) || findProgram(configuredKind(name, config).command[0] ?? "", env) !== null;
  };
  return Promise.all(
    kindNames(config)
      .filter(worthChecking)
      .map((name) => examine(name, () => check(name))),
  );
}
