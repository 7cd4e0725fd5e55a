import type { Pty } from "../terminal.ts";
import { refuse } from "./errors.ts";

export type Status = "unknown" | "idle" | "done" | "working" | "blocked";

export interface Agent {
  kind: string;
  name?: string;
  status: Status;
  foundAt: number;
  hasBeenIdle: boolean;
  changeSeq: number;
}

/** A tab and its one pane: the stand-in has no splits. */
export interface Tab {
  id: string;
  paneId: string;
  terminalId: string;
  number: number;
  workspace: Workspace;
  label?: string;
  paneLabel?: string;
  cwd: string;
  pty: Pty;
  agent?: Agent;
  revision: number;
  metadata: {
    title?: string;
    display_agent?: string;
    state_labels?: Record<string, string>;
    tokens?: Record<string, string>;
  };
}

export interface Workspace {
  id: string;
  number: number;
  label: string;
  tabs: Tab[];
  tabsMade: number;
  activeTabId?: string;
}

export const state = {
  socket: "",
  workspaces: [] as Workspace[],
  workspacesMade: 0,
  focused: undefined as Workspace | undefined,
  changeSeq: 0,
};

export const allTabs = () => state.workspaces.flatMap(({ tabs }) => tabs);
export const focusedTab = () => state.focused?.tabs.find(({ id }) => id === state.focused?.activeTabId);

export function findWorkspace(id?: string | null): Workspace {
  if (id == null) return state.focused ?? refuse("workspace_not_found", "no active workspace");
  return state.workspaces.find((each) => each.id === id) ?? refuse("workspace_not_found", `workspace ${id} not found`);
}

export function findTab(id: string): Tab {
  return allTabs().find((tab) => tab.id === id) ?? refuse("tab_not_found", `tab ${id} not found`);
}

export function findPane(id: string): Tab {
  return allTabs().find((tab) => tab.paneId === id) ?? refuse("pane_not_found", `pane ${id} not found`);
}

export function findAgent(target: string) {
  const tab = allTabs().find(({ agent, paneId }) => agent && (agent.name === target || paneId === target));
  return (tab ?? refuse("agent_not_found", `agent target ${target} not found`)) as Tab & { agent: Agent };
}
