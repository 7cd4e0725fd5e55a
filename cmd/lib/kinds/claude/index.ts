import type { Kind } from "../types";
import { startHeadless } from "./headless";
import { startInTab } from "./tab";
import { parse } from "./transcript";

export const claude: Kind = {
  name: "claude",
  command: ["claude"],
  args: ["--permission-mode", "acceptEdits"],
  reportsBy: "file",
  can: { headless: true, model: true, effort: true, allow: true, resume: true },
  start: (launch, listener) =>
    launch.pane ? startInTab(launch, launch.pane, listener) : startHeadless(launch, listener),
  parse,
};
