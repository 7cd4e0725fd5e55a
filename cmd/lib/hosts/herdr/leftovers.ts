import { homeDir } from "../../base/paths";
import type { PaneRef } from "../../store/types";
import type { KeeperLaunch } from "../types";
import { call } from "./api";

// A restarted herdr brings a worker's tab back as a bare shell, or with its conversation resumed and none of its flags.
// The ids alone prove nothing, as herdr gives them out again.

export type Former = Pick<KeeperLaunch, "label" | "cwd" | "session"> & { pane: PaneRef };

interface TabInfo {
  tab_id: string;
  label: string;
  pane_count: number;
}

interface ProcessInfo {
  process_info: { shell_pid: number; foreground_processes: { pid: number; argv?: string[] }[] };
}

/** Those of the workers' former tabs that have come back, and that nobody has put to another use. */
export async function findLeftovers(formers: Former[]): Promise<PaneRef[]> {
  const found: PaneRef[] = [];
  for (const [socket, ofServer] of Map.groupBy(formers, ({ pane }) => pane.socket)) {
    const { tabs } = await call<{ tabs: TabInfo[] }>(socket, "tab.list").catch(() => ({ tabs: [] }));
    const labels = new Map(tabs.filter((tab) => tab.pane_count === 1).map((tab) => [tab.tab_id, tab.label]));
    for (const former of ofServer) {
      if (labels.get(former.pane.tabId) === former.label && (await isUnused(former).catch(() => false)))
        found.push(former.pane);
    }
  }
  return found;
}

export async function closeLeftovers(formers: Former[]): Promise<void> {
  for (const { socket, paneId } of await findLeftovers(formers)) {
    // It may have closed meanwhile.
    await call(socket, "pane.close", { pane_id: paneId }).catch(() => {});
  }
}

async function isUnused({ pane: { socket, paneId, tabId }, cwd, session }: Former): Promise<boolean> {
  const { pane } = await call<{ pane: { tab_id: string; cwd?: string } }>(socket, "pane.get", { pane_id: paneId });
  // herdr opens a pane in $HOME when its folder, such as a worktree, is not there yet or any more.
  if (pane.tab_id !== tabId || (pane.cwd !== cwd && pane.cwd !== homeDir())) return false;
  const info = (await call<ProcessInfo>(socket, "pane.process_info", { pane_id: paneId })).process_info;
  const running = info.foreground_processes;
  const bareShell = running.every(({ pid, argv }) => pid === info.shell_pid && (argv?.length ?? 0) <= 2);
  return bareShell || running.some(({ argv }) => session !== null && argv?.includes(session));
}
