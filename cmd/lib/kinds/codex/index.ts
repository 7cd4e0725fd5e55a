import { FollowedTab } from "../followed-tab";
import { isEntry } from "../journal";
import type { Kind } from "../types";
import { startHeadless } from "./headless";
import { dialect } from "./tab";
import { notes } from "./transcript";

export const codex: Kind = {
  name: "codex",
  command: ["codex"],
  args: ["--sandbox", "workspace-write"],
  reportsBy: "file",
  can: { headless: true, model: true, effort: true, allow: false, resume: true },
  start: (launch, listener) =>
    launch.pane ? new FollowedTab(launch, launch.pane, listener, dialect(launch)) : startHeadless(launch, listener),
  parse: (record) => notes(record).filter(isEntry),
};
