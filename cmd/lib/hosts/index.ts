import { existsSync } from "node:fs";
import { HerdError } from "../base/errors";
import type { Env } from "../base/paths";
import type { HostRef, PaneRef } from "../store/types";
import { isTooOld, OLDEST_HERDR, serverVersion, socketPath } from "./herdr/api";
import { paneRefOf } from "./herdr/pane";
import { openTab } from "./herdr/tabs";
import type { KeeperLaunch } from "./types";

/** herdr if a server answers, else headless. Inside herdr, a server that does not answer is an error. */
export async function findHost(env: Env): Promise<HostRef> {
  const socket = socketPath(env);
  const inside = paneRefOf(env) !== null;
  if (!inside && !existsSync(socket)) return { type: "headless" };
  const version = await serverVersion(socket).catch((error) => {
    if (inside) throw error;
    return null;
  });
  if (version === null) return { type: "headless" };
  if (isTooOld(version)) {
    throw new HerdError(
      "environment",
      `The herdr server is version ${version}, and herd needs ${OLDEST_HERDR} or later.`,
      "Update herdr and restart its server, or spawn with --headless.",
    );
  }
  return { type: "herdr", socket, workspace: (inside && env.HERDR_WORKSPACE_ID) || null };
}

export async function startKeeper(host: HostRef, launch: KeeperLaunch): Promise<PaneRef | null> {
  if (host.type === "herdr") return openTab(host.socket, host.workspace, launch);
  Bun.spawn(launch.argv, { cwd: "/", env: launch.env, stdio: ["ignore", "ignore", "ignore"], detached: true }).unref();
  return null;
}
