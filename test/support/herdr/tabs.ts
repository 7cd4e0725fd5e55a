import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { processes, signal } from "../processes.ts";
import { openTerminal } from "../terminal.ts";
import { refuse } from "./errors.ts";
import { focusedTab, state, type Tab, type Workspace } from "./state.ts";

// What herdr's sidebar and tab bar leave of the 120x40 screen that it has with no client attached.
export const PANE_SIZE = { cols: 94, rows: 39 };

const ID_DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";
const SIGNAL_GAP_MS = 250;

interface Launch {
  command?: string[];
  cwd?: string;
  env?: Record<string, string>;
  label?: string;
}

function idNumber(n: number): string {
  return n === 0 ? "" : idNumber(Math.floor((n - 1) / ID_DIGITS.length)) + ID_DIGITS[(n - 1) % ID_DIGITS.length];
}

export function newWorkspace(label: string, number = state.workspacesMade + 1): Workspace {
  state.workspacesMade = Math.max(state.workspacesMade, number);
  return { id: `w${idNumber(number)}`, number, label, tabs: [], tabsMade: 0 };
}

export function openTab(workspace: Workspace, launch: Launch, number = workspace.tabsMade + 1): Tab {
  const id = `${workspace.id}:t${idNumber(number)}`;
  const paneId = `${workspace.id}:p${idNumber(number)}`;
  const cwd = folderOrHome(launch.cwd ?? focusedTab()?.cwd);
  const pty = spawn(launch.command ?? [process.env.SHELL ?? "/bin/sh"], cwd, {
    ...process.env,
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    ...checkedEnv(launch.env ?? {}),
    HERDR_ENV: "1",
    HERDR_BIN_PATH: join(import.meta.dir, "cli.ts"),
    HERDR_SOCKET_PATH: state.socket,
    HERDR_WORKSPACE_ID: workspace.id,
    HERDR_TAB_ID: id,
    HERDR_PANE_ID: paneId,
  });
  const terminalId = `term_${randomBytes(7).toString("hex")}`;
  const tab = { id, paneId, terminalId, number, workspace, label: launch.label, cwd, pty, revision: 0, metadata: {} };

  if (!state.workspaces.includes(workspace)) state.workspaces.push(workspace);
  state.focused ??= workspace;
  workspace.tabs.push(tab);
  workspace.tabsMade = Math.max(workspace.tabsMade, number);
  workspace.activeTabId ??= id;
  pty.exited.then(() => {
    removeTab(tab);
    pty.close();
  });
  return tab;
}

export function focusTab(tab: Tab) {
  state.focused = tab.workspace;
  tab.workspace.activeTabId = tab.id;
  if (tab.agent?.status === "done") tab.agent.status = "idle";
}

/** Hangs up, then sends HUP, TERM and KILL to all that is left of the terminal's session. */
export async function closeTab(tab: Tab) {
  removeTab(tab);
  const running = processes();
  const session = running.find(({ pid, group }) => pid === tab.pty.pid && group === pid)?.session;
  let pids = running.filter((each) => each.session === session).map(({ pid }) => pid);
  tab.pty.close();
  for (const name of ["SIGHUP", "SIGTERM", "SIGKILL"] as const) {
    for (const pid of pids) signal(pid, name);
    const deadline = performance.now() + SIGNAL_GAP_MS;
    while (pids.length > 0 && performance.now() < deadline) {
      await Bun.sleep(10);
      pids = processes().flatMap(({ pid }) => (pids.includes(pid) ? [pid] : []));
    }
  }
}

function removeTab(tab: Tab) {
  const { workspace } = tab;
  if (!workspace.tabs.includes(tab)) return;
  const neighbour = remove(workspace.tabs, tab);
  if (workspace.activeTabId === tab.id) workspace.activeTabId = neighbour?.id;
  if (neighbour) return;
  const next = remove(state.workspaces, workspace);
  if (state.focused === workspace) state.focused = next;
}

/** Returns the item that was on its left, or else on its right. */
function remove<T>(items: T[], item: T): T | undefined {
  const index = items.indexOf(item);
  items.splice(index, 1);
  return items[Math.max(0, index - 1)];
}

function spawn(argv: string[], cwd: string, env: Record<string, string>) {
  try {
    return openTerminal(argv, { cwd, env, ...PANE_SIZE });
  } catch (error) {
    return refuse("layout_apply_failed", `Unable to spawn ${argv[0]} because:\n${(error as Error).message}`);
  }
}

function folderOrHome(path?: string): string {
  return path && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : (process.env.HOME ?? "/");
}

export function checkedEnv(env: Record<string, string>, code = "invalid_env") {
  for (const [key, value] of Object.entries(env)) {
    if (typeof value !== "string") refuse("invalid_request", `invalid request: env value for ${key} is not a string`);
    if (!key || key.includes("=") || (key + value).includes("\0")) refuse(code, `invalid env entry ${key}`);
  }
  return env;
}
