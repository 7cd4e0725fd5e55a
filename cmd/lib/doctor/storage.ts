import { accessSync, constants, existsSync } from "node:fs";
import { configPath } from "../base/config";
import { messageOf } from "../base/errors";
import { type Env, isDirectory } from "../base/paths";
import { projectOf } from "../base/project";
import { plural } from "../base/text";
import { checkedConfig } from "../kinds";
import { column, db, write } from "../store/db";
import { currentWorkers } from "../store/workers";
import { reportFolder } from "../workers/report-folder";
import { type Finding, ok, problem, warning } from "./finding";

const BUSY_MS = 3000;

export function checkSettings(): Finding {
  const lost = Object.keys(checkedConfig().projects).find((path) => !isDirectory(path) || projectOf(path) !== path);
  if (lost) {
    const cure = "Name the top folder of its repository, or remove that section.";
    return warning("settings", `${configPath()}: ${lost} is no project, so its set-up and check are never used.`, cure);
  }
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
