import { codeOf } from "../../base/errors";
import type { PaneRef } from "../../store/types";
import type { KeeperLaunch } from "../types";
import { call, isRefusal } from "./api";
import { findLeftovers } from "./leftovers";

interface Layout {
  layout: { tab_id: string; root: { pane_id: string } };
}

/** Opens a tab whose command is the keeper. No shell runs, so no rc file can eat or delay it. */
export async function openTab(socket: string, workspace: string | null, launch: KeeperLaunch): Promise<PaneRef> {
  const root = { type: "pane", cwd: launch.cwd, command: launch.argv, env: launch.env };
  async function apply(place: object): Promise<PaneRef> {
    const params = { ...place, tab_label: launch.label, focus: launch.focus, root };
    const { layout } = await call<Layout>(socket, "layout.apply", params);
    return { socket, paneId: layout.root.pane_id, tabId: layout.tab_id };
  }

  const formers = launch.formerPanes.filter((pane) => pane.socket === socket);
  const [leftover] = await findLeftovers(formers.map((pane) => ({ ...launch, pane })));
  if (leftover) return apply({ tab_id: leftover.tabId });
  // The caller's workspace may have closed since; then the focused one will do. A new server has none at all.
  for (const place of workspace ? [{ workspace_id: workspace }, {}] : [{}]) {
    try {
      return await apply(place);
    } catch (error) {
      if (!isRefusal(error, "workspace_not_found")) throw error;
    }
  }
  const made = await call<{ workspace: { workspace_id: string } }>(socket, "workspace.create", { cwd: launch.cwd });
  return apply({ workspace_id: made.workspace.workspace_id });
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
