import { argvOf, cwdOf } from "../processes.ts";
import { foregroundOf } from "./detect.ts";
import { PROTOCOL, VERSION } from "./identity.ts";
import { allTabs, focusedTab, type Status, state, type Tab, type Workspace } from "./state.ts";
import { PANE_SIZE } from "./tabs.ts";

const BY_URGENCY: Status[] = ["blocked", "done", "working", "idle"];

const statusOf = (tabs: Tab[]) =>
  BY_URGENCY.find((status) => tabs.some(({ agent }) => agent?.status === status)) ?? "unknown";

export const workspaceInfo = (workspace: Workspace) => ({
  workspace_id: workspace.id,
  number: state.workspaces.indexOf(workspace) + 1,
  label: workspace.label,
  focused: workspace === state.focused,
  pane_count: workspace.tabs.length,
  tab_count: workspace.tabs.length,
  active_tab_id: workspace.activeTabId,
  agent_status: statusOf(workspace.tabs),
});

const placeOf = (tab: Tab) => ({
  workspace_id: tab.workspace.id,
  tab_id: tab.id,
  focused: tab === focusedTab(),
  agent_status: statusOf([tab]),
});

export const tabInfo = (tab: Tab) => ({
  ...placeOf(tab),
  number: tab.number,
  label: tab.label ?? `${tab.workspace.tabs.indexOf(tab) + 1}`,
  pane_count: 1,
});

function terminalInfo(tab: Tab) {
  const cwd = cwdOf(tab.pty.pid) ?? tab.cwd;
  const title = tab.pty.title() || undefined;
  return {
    ...placeOf(tab),
    pane_id: tab.paneId,
    terminal_id: tab.terminalId,
    cwd,
    foreground_cwd: cwd,
    agent: tab.agent?.kind,
    terminal_title: title,
    terminal_title_stripped: title?.replace(/^[^\p{L}\p{N}\s] +/u, ""),
    revision: tab.revision,
    ...tab.metadata,
  };
}

export const paneInfo = (tab: Tab) => ({
  ...terminalInfo(tab),
  label: tab.paneLabel,
  scroll: { offset_from_bottom: 0, max_offset_from_bottom: 0, viewport_rows: PANE_SIZE.rows },
});

export const agentInfo = (tab: Tab) => ({
  ...terminalInfo(tab),
  name: tab.agent?.name,
  state_change_seq: tab.agent?.changeSeq,
});

export const agentList = () => allTabs().flatMap((tab) => (tab.agent ? [agentInfo(tab)] : []));

export function processInfo(tab: Tab) {
  const foreground = foregroundOf(tab);
  return {
    pane_id: tab.paneId,
    shell_pid: tab.pty.pid,
    foreground_process_group_id: foreground[0]?.group,
    foreground_processes: foreground.map(({ pid, name }) => {
      const argv = argvOf(pid);
      return { pid, name, argv, cmdline: argv.join(" "), cwd: cwdOf(pid) ?? tab.cwd };
    }),
  };
}

export const layoutOf = (tab: Tab) => ({
  workspace_id: tab.workspace.id,
  tab_id: tab.id,
  zoomed: false,
  focused_pane_id: tab.paneId,
});

export function snapshot() {
  const area = { x: 26, y: 1, width: PANE_SIZE.cols, height: PANE_SIZE.rows };
  const panesOf = (tab: Tab) => [{ pane_id: tab.paneId, focused: true, rect: area }];
  return {
    version: VERSION,
    protocol: PROTOCOL,
    focused_workspace_id: state.focused?.id,
    focused_tab_id: focusedTab()?.id,
    focused_pane_id: focusedTab()?.paneId,
    workspaces: state.workspaces.map(workspaceInfo),
    tabs: allTabs().map(tabInfo),
    panes: allTabs().map(paneInfo),
    agents: agentList(),
    layouts: allTabs().map((tab) => ({ ...layoutOf(tab), area, panes: panesOf(tab), splits: [] })),
  };
}
