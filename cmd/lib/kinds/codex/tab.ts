import { parseJson } from "../../base/files";
import { flagValue, takeFlag } from "../args";
import { commandOf } from "../child";
import type { Dialect } from "../followed-tab";
import { tagged } from "../journal";
import { fitMessage, withSystemText } from "../message";
import type { Launch } from "../types";
import { hasOwnInstructions, workerFolders } from "./home";
import { look } from "./screen";
import { format } from "./transcript";

const LONGEST_FLAG = 96 * 1024;

/** A JSON string is a TOML string. */
const setting = (key: string, value: string): string[] => ["-c", `${key}=${JSON.stringify(value)}`];

export function dialect(launch: Launch): Dialect {
  const { flags, session, system, prompt, dataDir } = launch;
  const { values: models, rest: args } = takeFlag(flags.args, "-m", "--model");
  const model = flags.model ?? models.at(-1);
  // On the shared daemon, commands get the environment of its first user, and a turn outlives its tab.
  const argv = [...commandOf(launch), ...(session ? ["resume"] : []), "--no-daemon"];
  if (model) argv.push(`--model=${model}`, ...keepModel(launch, model));
  argv.push(...args.filter((arg) => arg !== "--no-daemon"));
  if (flags.effort) argv.push(...setting("model_reasoning_effort", flags.effort));
  // Under any other sandbox Codex refuses the flag.
  if (flagValue(args, "-s", "--sandbox") === "workspace-write") {
    argv.push(...workerFolders(launch).map((folder) => `--add-dir=${folder}`));
  }
  const byFlag =
    system !== null && Buffer.byteLength(JSON.stringify(system)) < LONGEST_FLAG && !hasOwnInstructions(launch);
  if (byFlag) argv.push(...setting("developer_instructions", system));

  const first = prompt === null || session ? prompt : tagged(withSystemText(byFlag ? null : system, prompt), launch);
  const given = first === null ? null : fitMessage(first, "argument", dataDir);
  return {
    argv: [...argv, "--", ...[session, given].filter((word) => word !== null)],
    format,
    transcript: launch.transcript,
    given,
    look,
    compose: (text) => fitMessage(text, "exactPaste", dataDir),
  };
}

/** Codex opens on an offer of a newer model even when one was asked for by name. This marks it seen, for one launch. */
function keepModel(launch: Launch, model: string): string[] {
  const { cwd, env } = launch;
  const { stdout } = Bun.spawnSync([...commandOf(launch), "debug", "models", "--bundled"], { cwd, env, timeout: 5000 });
  const catalogue = parseJson<{ models?: { slug: string; upgrade?: { model?: string } }[] }>(stdout.toString());
  const newer = catalogue?.models?.find(({ slug }) => slug === model)?.upgrade?.model;
  return newer ? ["-c", `notice.model_migrations={${JSON.stringify(model)}=${JSON.stringify(newer)}}`] : [];
}
