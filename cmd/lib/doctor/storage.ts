import { accessSync, constants, existsSync } from "node:fs";
import { configPath, loadConfig } from "../base/config";
import { messageOf } from "../base/errors";
import type { Env } from "../base/paths";
import { plural } from "../base/text";
import { column, db, write } from "../store/db";
import { currentWorkers } from "../store/workers";
import { reportFolder } from "../workers/report-folder";
import { type Finding, ok, problem } from "./finding";

const BUSY_MS = 3000;

export function checkSettings(): Finding {
  loadConfig();
  return ok("settings", existsSync(configPath()) ? configPath() : `The defaults, as there is no ${configPath()}`);
}

export function checkReportFolder(env: Env): Finding {
  try {
    const folder = reportFolder(env);
    accessSync(folder, constants.W_OK);
    return ok("reports", folder);
  } catch (error) {
    return problem("reports", messageOf(error), "Set HERD_REPORT_DIR to a folder of your own.");
  }
}

export function checkStore(): Finding {
  const { filename } = db();
  accessSync(filename, constants.W_OK);
  db().run(`PRAGMA busy_timeout = ${BUSY_MS}`);
  const [verdict] = column<string>("PRAGMA quick_check(1)");
  if (verdict !== "ok") throw Object.assign(new Error(verdict), { code: "SQLITE_CORRUPT" });
  // Taking the lock shows whether a suspended process holds it.
  const open = write(currentWorkers).filter(({ phase }) => phase !== "closed");
  return ok("store", `${filename}, with ${plural(open.length, "open worker")}`);
}
