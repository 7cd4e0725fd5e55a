import type { Env } from "../base/paths";
import { isTooOld, OLDEST_HERDR, serverVersion, socketPath } from "../hosts/herdr/api";
import { paneRefOf } from "../hosts/herdr/pane";
import { cronRuns } from "../loops/daemon";
import { type Finding, ok, problem, warning } from "./finding";
import { findProgram, probe, versionAt } from "./program";

const OLDEST_GIT = "2.38";
const UPDATE_HERDR = "Run `herdr update`, outside herdr.";

export async function checkHerdr(env: Env): Promise<Finding> {
  const path = findProgram("herdr", env);
  const install = "Install it from https://herdr.dev";
  if (!path) return warning("herdr", "It is not on the PATH. Without it, workers run headless, in no tab.", install);
  const probed = await probe([path], env);
  if (probed.failure) return warning("herdr", `${path} ${probed.failure}`, install);
  if (!probed.version || !isTooOld(probed.version)) return ok("herdr", versionAt(path, probed));
  return warning("herdr", `${versionAt(path, probed)}, and herd needs ${OLDEST_HERDR} or later.`, UPDATE_HERDR);
}

export async function checkServer(env: Env): Promise<Finding> {
  const subject = "herdr server";
  const socket = socketPath(env);
  const version = await serverVersion(socket).catch(() => null);
  if (version !== null && !isTooOld(version)) return ok(subject, `${version}, at ${socket}`);
  if (version !== null) {
    const cure = `${UPDATE_HERDR} Then restart its server. Until then, spawn with --headless.`;
    return problem(subject, `It is version ${version}, and herd needs ${OLDEST_HERDR} or later.`, cure);
  }
  if (!paneRefOf(env))
    return warning(subject, `None answers at ${socket}, so workers run headless.`, "Start it: herdr");
  const cure = "Start it again with `herdr`, from a terminal outside this pane, or spawn with --headless.";
  return problem(subject, `This shell is in a herdr pane, but no server answers at ${socket}.`, cure);
}

export async function checkGit(env: Env): Promise<Finding> {
  const path = findProgram("git", env);
  const install = "Install git with your system's package manager.";
  if (!path) return warning("git", "It is not on the PATH, so --worktree, diff and merge cannot work.", install);
  const probed = await probe([path], env);
  if (probed.failure) return warning("git", `${path} ${probed.failure}`, install);
  if (!Bun.semver.satisfies(probed.version ?? "", `<${OLDEST_GIT}`)) return ok("git", versionAt(path, probed));
  return warning("git", `${versionAt(path, probed)}, and herd merge needs ${OLDEST_GIT} or later.`, "Update git.");
}

export async function checkCron(env: Env): Promise<Finding> {
  const path = findProgram("crontab", env);
  const install = "If you want loops, install cron (on some systems, cronie).";
  if (!path) return warning("cron", "crontab is not on the PATH, so herd loop cannot schedule anything.", install);
  const runs = cronRuns(env);
  if (runs !== false) return ok("cron", runs ? `${path}, and its daemon runs` : path);
  const start = "If you want loops, start it: sudo systemctl enable --now cron (on some systems, crond).";
  return warning("cron", "No cron daemon is to be seen, so loops would not run.", start);
}
