import { codeOf } from "../../base/errors";
import type { PaneRef } from "../../store/types";
import type { KeeperLaunch } from "../types";
import { call, isRefusal } from "./api";
import { findLeftovers } from "./leftovers";

interface Layout {
  layout: { tab_id: string; root: { pane_id: string } };
}

/** Opens a tab whose command is the keeper. No shell runs, so no rc file can eat or delay it. */
export async function openTab(socket: string, workspace: string | null, launch: KeeperLaunch): Promise<void> {
  const root = { type: "pane", cwd: launch.cwd, command: launch.argv, env: launch.env };
  const apply = (place: object): Promise<Layout> =>
    call(socket, "layout.apply", { ...place, tab_label: launch.label, focus: launch.focus, root });

  const [leftover] = await findLeftovers(
    launch.formerPane?.socket === socket ? [{ ...launch, pane: launch.formerPane }] : [],
  );
  if (leftover) {
    await apply({ tab_id: leftover.tabId });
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
