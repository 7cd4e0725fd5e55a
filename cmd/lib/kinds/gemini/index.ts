import { FollowedTab } from "../followed-tab";
import { isEntry } from "../journal";
import type { Kind } from "../types";
import { validate } from "./argv";
import { startHeadless } from "./headless";
import { dialect } from "./tab";
import { notes } from "./transcript";

export const gemini: Kind = {
  name: "gemini",
  command: ["gemini"],
  args: ["--approval-mode", "auto_edit"],
  // Its tools write only in its workspace, and to add a folder to that raises a trust dialog.
  reportsBy: "message",
  can: { headless: true, model: true, effort: false, allow: true, resume: true },
  validate,
  start: (launch, listener) =>
    launch.pane ? new FollowedTab(launch, launch.pane, listener, dialect(launch)) : startHeadless(launch, listener),
  parse: (record, seen) => notes(record, seen).filter(isEntry),
};
