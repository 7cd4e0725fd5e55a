import { realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { HerdError } from "./errors";

export type Env = Record<string, string | undefined>;

export function homeDir(env: Env = process.env): string {
  return env.HOME || require("node:os").homedir();
}

export function stateDir(): string {
  const { HERD_HOME, XDG_STATE_HOME } = process.env;
  return resolve(HERD_HOME || join(XDG_STATE_HOME || join(homeDir(), ".local/state"), "herd"));
}

/** The folder above herd's and herdr's settings. */
export function configHome(env: Env = process.env): string {
  return env.XDG_CONFIG_HOME || join(homeDir(env), ".config");
}

/** A file in the folder that only herd and one worker's keeper use. */
export function privatePath(workerId: string, file = ""): string {
  return join(stateDir(), "workers", workerId, file);
}

export function expandPath(path: string, from: string = process.cwd()): string {
  return resolve(from, path === "~" || path.startsWith("~/") ? homeDir() + path.slice(1) : path);
}

export function existingDirectory(path: string, from?: string): string {
  const full = expandPath(path, from);
  if (path === "" || !isDirectory(full)) {
    throw new HerdError(
      "usage",
      `The folder ${path === "" ? '""' : full} does not exist.`,
      /^[^/]* [^/]*$/.test(path)
        ? "That reads like a task, where a folder goes. --help has the order; . is the current folder."
        : "Create it, or give a folder that does; . is the current one.",
    );
  }
  return realpathSync(full);
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
