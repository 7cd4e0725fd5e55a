import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENT_BIN, AGENTS, agentEnv, configureAgents, trustFolder } from "./agents.ts";

const HERD_NAMES = ["herd", "herd-up", "herd-spawn", "herd-wait"];

/** Fills an empty folder as a user's home, and returns its paths and an environment that owes nothing to ours. */
export function furnishHome(home: string, options: { modelUrl: string; herd?: string; config?: string }) {
  const bin = join(home, "bin");
  const repo = join(home, "proj");
  const tmp = join(home, "tmp");
  // Under TMPDIR, as the default is under /tmp: Codex's sandbox lets it write to both.
  const reportDir = join(tmp, "herd");
  for (const dir of [bin, repo, tmp]) mkdirSync(dir);

  const link = (name: string, target?: string | null) => target && symlinkSync(target, join(bin, name));
  for (const name of HERD_NAMES) link(name, options.herd);
  for (const name of AGENTS) link(name, join(AGENT_BIN, name));
  link("bun", process.execPath);
  link("node", Bun.which("node"));

  // Agents run commands in a login shell, and /etc/profile may replace the PATH.
  const PATH = `${bin}:/usr/bin:/bin`;
  writeFileSync(join(home, ".profile"), `export PATH=${PATH}\n`);
  writeFileSync(join(home, ".bashrc"), "PS1='$ '\n");
  writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
  );
  writeFileSync(join(repo, "README.md"), "# proj\n");
  if (options.config !== undefined) {
    mkdirSync(join(home, ".config/herd"), { recursive: true });
    writeFileSync(join(home, ".config/herd/config.toml"), options.config);
  }
  configureAgents(home, options.modelUrl);
  trustFolder(home, repo);

  const env: Record<string, string> = {
    HOME: home,
    PATH,
    TMPDIR: tmp,
    SHELL: "/bin/bash",
    TERM: "xterm-256color",
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    HERD_REPORT_DIR: reportDir,
    ...agentEnv(options.modelUrl),
  };
  return { bin, repo, reportDir, env };
}
