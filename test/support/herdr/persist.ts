import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { state } from "./state.ts";
import { newWorkspace, openTab } from "./tabs.ts";

const file = () => join(dirname(state.socket), "session.json");
let lastSaved = "";

export function save() {
  const saved = JSON.stringify(
    state.workspaces.map((workspace) => ({
      ...workspace,
      focused: workspace === state.focused,
      tabs: workspace.tabs.map(({ number, label, cwd }) => ({ number, label, cwd })),
    })),
  );
  if (saved === lastSaved) return;
  writeFileSync(`${file()}.new`, saved);
  renameSync(`${file()}.new`, file());
  lastSaved = saved;
}

/** Tabs come back under their old ids, as plain shells. */
export function restore() {
  if (!existsSync(file())) return;
  for (const { label, number, tabs, tabsMade, activeTabId, focused } of JSON.parse(readFileSync(file(), "utf8"))) {
    const workspace = { ...newWorkspace(label, number), tabsMade, activeTabId };
    for (const tab of tabs) openTab(workspace, tab, tab.number);
    if (focused) state.focused = workspace;
  }
}
