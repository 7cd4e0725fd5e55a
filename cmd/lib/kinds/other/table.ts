import { dirname, join } from "node:path";
import { parseJson } from "../../base/files";
import type { Env } from "../../base/paths";
import type { Launch } from "../types";

export interface Row {
  /** The default is the kind's name. */
  command?: string[];
  model_flag?: string;
  /** Variables for one launch. */
  env?(launch: Launch): Env;
}

/** The other agents that herdr knows. A row has a flag only if that was tried on the real program. */
export const TABLE: Record<string, Row> = {
  agy: {},
  amp: {},
  cline: {},
  copilot: {},
  cursor: { command: ["cursor-agent"] },
  devin: {},
  droid: {},
  grok: {},
  hermes: {},
  kilo: {},
  kimi: {},
  kiro: { command: ["kiro-cli"] },
  letta: {},
  maki: {},
  mastracode: {},
  muse: {},
  omp: {},
  opencode: { model_flag: "--model", env: opencodeEnv },
  pi: {},
  qodercli: {},
  qwen: {},
};

/** opencode asks before it touches anything outside its folder, which would stop every task at its report. */
function opencodeEnv({ env, reportPath, dataDir }: Launch): Env {
  const own = parseJson<{ external_directory?: string | object }>(env.OPENCODE_PERMISSION ?? "") ?? {};
  const { external_directory: outside } = own;
  const external_directory = {
    ...(typeof outside === "string" ? { "*": outside } : outside),
    [join(dirname(reportPath), "*")]: "allow",
    [join(dataDir, "*")]: "allow",
  };
  return { OPENCODE_PERMISSION: JSON.stringify({ ...own, external_directory }) };
}
