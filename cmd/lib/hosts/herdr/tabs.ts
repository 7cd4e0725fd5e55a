import { codeOf } from "../../base/errors";
import type { PaneRef } from "../../store/types";
import type { KeeperLaunch } from "../types";
import { call, isRefusal } from "./api";

interface Layout {
  layout: { tab_id: string; root: { pane_id: string } };
}

/** Opens a tab whose command is the keeper. No shell runs, so no rc file can eat or delay it. */
export async function openTab(socket: string, workspace: string | null, launch: KeeperLaunch): Promise<void> {
  const root = { type: "pane", cwd: launch.cwd, command: launch.argv, env: launch.env };
  const apply = (place: object): Promise<Layout> =>
    call(socket, "layout.apply", { ...place, tab_label: launch.label, focus: launch.focus, root });

  if (launch.formerPane?.socket === socket && (await isLeftover(launch.formerPane, launch))) {
    await apply({ tab_id: launch.formerPane.tabId });
    return;
  }
  // The caller's workspace may have closed since; then the focused one will do. A new server has none at all.
  for (const place of workspace ? [{ workspace_id: workspace }, {}] : [{}]) {
    try {
      await apply(place);
      return;
    } catch (error) {
      if (!isRefusal(error, "workspace_not_found")) throw error;
    }
  }
  const made = await call<{ workspace: { workspace_id: string } }>(socket, "workspace.create", { cwd: launch.cwd });
  await apply({ workspace_id: made.workspace.workspace_id });
}

interface ProcessInfo {
  process_info: { shell_pid: number; foreground_processes: { pid: number; argv?: string[] }[] };
}

/**
 * Whether this is the worker's old tab as a herdr restart brought it back: a bare shell, or its own conversation resumed
 * with no flags. The ids alone prove nothing, as herdr gives them out again.
 */
export async function isLeftover(
  { socket, paneId, tabId }: PaneRef,
  worker: Pick<KeeperLaunch, "label" | "cwd" | "session">,
): Promise<boolean> {
  try {
    const { tabs } = await call<{ tabs: { tab_id: string; label: string; pane_count: number }[] }>(socket, "tab.list");
    if (!tabs.some((tab) => tab.tab_id === tabId && tab.label === worker.label && tab.pane_count === 1)) return false;
    const { pane } = await call<{ pane: { tab_id: string; cwd?: string } }>(socket, "pane.get", { pane_id: paneId });
    if (pane.tab_id !== tabId || pane.cwd !== worker.cwd) return false;
    const info = (await call<ProcessInfo>(socket, "pane.process_info", { pane_id: paneId })).process_info;
    const running = info.foreground_processes;
    const bareShell = running.every(({ pid, argv }) => pid === info.shell_pid && (argv?.length ?? 0) <= 2);
    return bareShell || running.some(({ argv }) => worker.session !== null && argv?.includes(worker.session));
  } catch {
    return false;
  }
}

export async function closePane({ socket, paneId }: PaneRef): Promise<void> {
  await call(socket, "pane.close", { pane_id: paneId });
}

export async function focusTab({ socket, tabId }: PaneRef): Promise<void> {
  await call(socket, "tab.focus", { tab_id: tabId });
}

/** A pane is gone with its server too. Whoever sat in it is, even if a restart brings its id back. */
export function paneIsGone(socket: string, paneId: string): Promise<boolean> {
  return call(socket, "pane.get", { pane_id: paneId }).then(
    () => false,
    (error) => isRefusal(error, "pane_not_found") || /^(ENOENT|ECONNREFUSED)$/.test(codeOf(error.cause)),
  );
}
