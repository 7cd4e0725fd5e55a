import type { Env } from "../../base/paths";
import type { PaneRef } from "../../store/types";
import type { AgentStatus, Pane } from "../types";
import { call, isRefusal, serverVersion } from "./api";

/** The pane that a process with this environment runs in. */
export function paneRefOf(env: Env): PaneRef | null {
  const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: paneId, HERDR_TAB_ID: tabId = "" } = env;
  return socket && paneId ? { socket, paneId, tabId } : null;
}

export function herdrPane({ socket, paneId }: PaneRef): Pane {
  const onPane = <T>(method: string, params: object = {}): Promise<T> =>
    call<T>(socket, method, { pane_id: paneId, ...params });
  const info = async (): Promise<{ agent_status: AgentStatus; agent?: string; focused: boolean }> =>
    (await onPane<{ pane: Awaited<ReturnType<typeof info>> }>("pane.get")).pane;

  return {
    // `visible` is the one source that never scrolls the agent's own display.
    read: async (format) =>
      (await onPane<{ read: { text: string } }>("pane.read", { source: "visible", format })).read.text,
    type: (text, keys) => onPane("pane.send_input", { text, keys }),
    press: (keys) => onPane("pane.send_keys", { keys }),
    canPrompt: async () => !Bun.semver.satisfies(await serverVersion(socket), "<0.8.2"),
    status: () => info().then((pane) => (pane.agent ? pane.agent_status : null)),
    isFocused: async () => (await info()).focused,
    label: (title, agent, state) =>
      onPane("pane.report_metadata", {
        source: "herd",
        title,
        display_agent: `${agent} · ${state}`,
        tokens: { state },
      }),
    notify: (title, body) => call(socket, "notification.show", { title, body, sound: "request" }),

    async prompt(text) {
      try {
        await call(socket, "agent.prompt", { target: paneId, text });
        return true;
      } catch (error) {
        if (["agent_blocked", "agent_not_ready", "agent_not_found"].some((code) => isRefusal(error, code)))
          return false;
        throw error;
      }
    },

    async nameAgent(names) {
      for (const name of names) {
        try {
          await call(socket, "agent.rename", { target: paneId, name });
          return name;
        } catch (error) {
          if (!isRefusal(error, "agent_name_taken")) return null;
        }
      }
      return null;
    },
  };
}
