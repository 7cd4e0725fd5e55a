import { type Config, DEFAULTS } from "../base/config";
import type { Env } from "../base/paths";
import { checkedConfig } from "../kinds";
import { checkAgents } from "./agents";
import { examine, type Finding } from "./finding";
import { checkCommands, checkSkill, skillFolders } from "./installation";
import { checkReportFolder, checkSettings, checkStore } from "./storage";
import { checkCron, checkGit, checkHerdr, checkServer } from "./tools";

export interface Diagnosis {
  findings: Finding[];
  /** The agents that a spawn could start now. */
  usable: string[];
}

export async function diagnose(env: Env = process.env): Promise<Diagnosis> {
  const server = examine("herdr server", () => checkServer(env));
  const hasHerdr = server.then(({ status }) => status === "ok");
  const [before, agents, tools, storage, skills] = await Promise.all([
    Promise.all([examine("herd", () => checkCommands(env)), examine("herdr", () => checkHerdr(env)), server]),
    checkAgents(readableConfig(), env, hasHerdr),
    Promise.all([examine("git", () => checkGit(env)), examine("cron", () => checkCron(env))]),
    Promise.all([
      examine("settings", checkSettings),
      examine("reports", () => checkReportFolder(env)),
      examine("store", checkStore),
    ]),
    Promise.all(skillFolders(env).map((folder) => examine("skill", () => checkSkill(folder)))),
  ]);
  const broken = storage.some(({ status }) => status === "problem");
  return {
    findings: [...before, ...agents, ...tools, ...storage, ...skills],
    usable: broken ? [] : agents.filter(({ status }) => status === "ok").map(({ subject }) => subject),
  };
}

/** Broken settings are a finding of their own, and the agents are then looked for under their usual names. */
function readableConfig(): Config {
  try {
    return checkedConfig();
  } catch {
    return DEFAULTS;
  }
}
