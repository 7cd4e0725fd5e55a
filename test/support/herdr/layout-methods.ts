import { basename } from "node:path";
import type { Json } from "../model/steps.ts";
import { layoutOf, paneInfo, snapshot, tabInfo, workspaceInfo } from "./describe.ts";
import { refuse, required } from "./errors.ts";
import { allTabs, findTab, findWorkspace, focusedTab, state, type Tab } from "./state.ts";
import { checkedEnv, closeTab, focusTab, newWorkspace, openTab } from "./tabs.ts";

export type Methods = Record<string, (params: Json) => Json>;

const namedTab = (params: Json) => findTab(required(params, "tab_id"));
const namedWorkspace = (params: Json) => findWorkspace(required(params, "workspace_id"));
const tabsIn = (workspaceId?: string) => (workspaceId ? findWorkspace(workspaceId).tabs : allTabs());
const created = (tab: Tab) => ({ tab: tabInfo(tab), root_pane: paneInfo(tab) });

export const layoutMethods: Methods = {
  "session.snapshot": () => ({ type: "session_snapshot", snapshot: snapshot() }),
  "workspace.list": () => ({ type: "workspace_list", workspaces: state.workspaces.map(workspaceInfo) }),
  "workspace.get": (params) => ({ type: "workspace_info", workspace: workspaceInfo(namedWorkspace(params)) }),
  "tab.list": ({ workspace_id }) => ({ type: "tab_list", tabs: tabsIn(workspace_id).map(tabInfo) }),
  "tab.get": (params) => ({ type: "tab_info", tab: tabInfo(namedTab(params)) }),
  "tab.close": (params) => closeTab(namedTab(params)),
  "pane.list": ({ workspace_id }) => ({ type: "pane_list", panes: tabsIn(workspace_id).map(paneInfo) }),

  "workspace.create"({ cwd, env, label, focus }) {
    const tab = openTab(newWorkspace(label ?? basename(cwd ?? "~")), { cwd, env });
    if (focus) focusTab(tab);
    return { type: "workspace_created", workspace: workspaceInfo(tab.workspace), ...created(tab) };
  },

  "workspace.focus"(params) {
    state.focused = namedWorkspace(params);
    focusTab(focusedTab() as Tab);
    return { type: "workspace_info", workspace: workspaceInfo(state.focused) };
  },

  async "workspace.close"(params) {
    for (const tab of [...namedWorkspace(params).tabs]) await closeTab(tab);
  },

  "tab.create"({ workspace_id, cwd, env, label, focus }) {
    const tab = openTab(findWorkspace(workspace_id), { cwd, env, label });
    if (focus) focusTab(tab);
    return { type: "tab_created", ...created(tab) };
  },

  "tab.focus"(params) {
    focusTab(namedTab(params));
    return { type: "tab_info", tab: tabInfo(namedTab(params)) };
  },

  "tab.rename"(params) {
    namedTab(params).label = required(params, "label");
    return { type: "tab_info", tab: tabInfo(namedTab(params)) };
  },

  async "layout.apply"(params) {
    const root = required(params, "root");
    const { command, cwd, env, label } = root;
    const old = params.tab_id ? findTab(params.tab_id) : undefined;
    if (old && params.workspace_id) refuse("invalid_target", "use either tab_id or workspace_id, not both");
    const workspace = old?.workspace ?? findWorkspace(params.workspace_id);
    if (required(root, "type") !== "pane") refuse("invalid_layout", "the stand-in for herdr has no splits");
    if (command?.length === 0) refuse("invalid_layout", "pane command must not be empty");
    checkedEnv(env ?? {}, "invalid_layout");

    const tab = openTab(workspace, { command, cwd: cwd ?? old?.cwd, env, label: params.tab_label ?? old?.label });
    tab.paneLabel = label ?? undefined;
    if (params.focus || (old && old === focusedTab())) focusTab(tab);
    if (old) await closeTab(old);
    const pane = { type: "pane", pane_id: tab.paneId, label: tab.paneLabel, cwd: tab.cwd, command };
    return { type: "layout_apply", layout: { ...layoutOf(tab), root: pane } };
  },
};
