import { chmodSync, lstatSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { HerdError } from "../base/errors";
import { privateDir } from "../base/files";
import { type Env, expandPath } from "../base/paths";
import type { Worker } from "../store/types";

const STICKY = 0o1000;

/** The folder for reports, made if need be. Anyone can take a name in /tmp first, so there is a second choice. */
export function reportFolder(env: Env): string {
  const first = expandPath(env.HERD_REPORT_DIR || "/tmp/herd");
  const choices = [first, `${first}-${process.getuid?.()}`];
  const folder = choices.find(claim);
  if (folder) return folder;
  throw notOurs(choices.join(" and "));
}

/** Makes the folders for a worker's report again, as /tmp may have been cleaned since its spawn. */
export function restoreReportFolder({ name, reportPath }: Worker): void {
  const root = reportPath.slice(0, -`/${name}.md`.length);
  if (!claim(root)) throw notOurs(root);
  privateDir(dirname(reportPath));
}

function claim(folder: string): boolean {
  if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & STICKY) return false;
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
  return true;
}

function notOurs(what: string): HerdError {
  return new HerdError(
    "environment",
    `herd cannot keep reports in ${what}: it needs a folder that is yours alone, and no link.`,
    "Set HERD_REPORT_DIR to a folder of your own.",
  );
}
