import { HerdError } from "../../base/errors";
import { readText } from "../../base/files";
import { expandPath } from "../../base/paths";
import { takeFlag } from "../args";
import { commandOf } from "../child";
import type { Launch } from "../types";
import { profilePath, workerFolders } from "./home";

/** The settings that herd adds to, rather than replaces. */
export interface Settings {
  developer_instructions?: string | null;
  sandbox_workspace_write?: { writable_roots?: string[] } | null;
}

export interface ServerLaunch {
  argv: string[];
  /** The parameters of a new or resumed thread. Never `cwd`, which Codex would take as leave to trust the folder. */
  thread(own: Settings): object;
}

/** `codex app-server` ignores most of Codex's arguments, so they become its thread's parameters. */
export function serverLaunch(launch: Launch): ServerLaunch {
  const { flags, system, cwd, env } = launch;
  let args = flags.args;
  const take = (...names: string[]): string[] => {
    const { values, rest } = takeFlag(args, ...names);
    args = rest;
    return values;
  };
  const has = (...names: string[]): boolean => {
    const before = args.length;
    args = args.filter((arg) => !names.includes(arg));
    return args.length < before;
  };

  const passed = [["--config", "-c"], ["--enable"], ["--disable"]].flatMap((names) =>
    take(...names).map((value) => `${names[0]}=${value}`),
  );
  if (has("--strict-config")) passed.push("--strict-config");
  const folders = take("--add-dir").map((folder) => expandPath(folder, cwd));
  const profile = readProfile(take("-p", "--profile").at(-1), launch);
  const model = [...take("-m", "--model"), flags.model].findLast(Boolean);
  const chosen = { sandbox: take("-s", "--sandbox").at(-1), approvalPolicy: take("-a", "--ask-for-approval").at(-1) };
  const implied = {
    ...(has("--approve-for-me") && { sandbox: "workspace-write", approvalsReviewer: "auto_review" }),
    ...(has("--dangerously-bypass-approvals-and-sandbox", "--yolo") && {
      sandbox: "danger-full-access",
      approvalPolicy: "never",
    }),
  };
  const search = has("--search");
  has("--no-daemon", "--no-alt-screen");
  if (args[0] !== undefined) {
    throw new HerdError(
      "usage",
      `Headless Codex cannot take the argument ${args[0]}.`,
      "Give the setting as -c key=value, or run it in a herdr tab.",
    );
  }

  return {
    argv: [...commandOf({ flags, cwd, env }), "app-server", ...passed],
    thread(own) {
      const { developer_instructions: instructions, sandbox_workspace_write: sandbox } = { ...own, ...profile };
      const writable_roots = [...(sandbox?.writable_roots ?? []), ...folders, ...workerFolders(launch)];
      return {
        ...chosen,
        ...implied,
        model,
        developerInstructions: system === null ? undefined : [instructions, system].filter(Boolean).join("\n\n"),
        config: {
          ...profile,
          sandbox_workspace_write: { ...profile.sandbox_workspace_write, writable_roots },
          ...(flags.effort && { model_reasoning_effort: flags.effort }),
          ...(search && { web_search: "live" }),
        },
      };
    },
  };
}

function readProfile(name: string | undefined, { env }: Launch): Settings {
  if (name === undefined) return {};
  const source = readText(profilePath(name, env));
  if (source !== null) return Bun.TOML.parse(source);
  throw new HerdError("usage", `Codex has no profile ${name}.`, `Put its settings in ${profilePath(name, env)}.`);
}
