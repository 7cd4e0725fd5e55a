import type { Json } from "../model/steps.ts";
import { agentInfo, agentList, paneInfo, processInfo } from "./describe.ts";
import { refuse, required } from "./errors.ts";
import { encodeKeys } from "./keys.ts";
import type { Methods } from "./layout-methods.ts";
import { reportMetadata } from "./metadata.ts";
import { allTabs, findAgent, findPane, focusedTab, type Tab } from "./state.ts";
import { closeTab, focusTab } from "./tabs.ts";

const ENTER_DELAY_MS = 300;
const NAME_RULE =
  "agent name must start with a lowercase letter and contain only lowercase letters, digits, '-' or '_' (1-32 characters)";

const namedPane = (params: Json) => findPane(required(params, "pane_id"));
const namedAgent = (params: Json) => findAgent(required(params, "target"));

export const paneMethods: Methods = {
  "pane.get": (params) => ({ type: "pane_info", pane: paneInfo(namedPane(params)) }),
  "pane.read": (params) => read(namedPane(params), params),
  "pane.close": (params) => closeTab(namedPane(params)),
  "pane.send_text": (params) => namedPane(params).pty.type(required(params, "text")),
  "pane.send_keys": (params) => namedPane(params).pty.type(encodeKeys(required(params, "keys"))),
  "pane.report_metadata": (params) => reportMetadata(namedPane(params), params),
  "agent.list": () => ({ type: "agent_list", agents: agentList() }),
  "agent.get": (params) => ({ type: "agent_info", agent: agentInfo(namedAgent(params)) }),
  "agent.read": (params) => read(namedAgent(params), params),
  "agent.send_keys": (params) => namedAgent(params).pty.type(encodeKeys(required(params, "keys"))),

  "pane.process_info": ({ pane_id }) => ({
    type: "pane_process_info",
    process_info: processInfo(findPane(pane_id ?? focusedTab()?.paneId)),
  }),

  "pane.send_input"(params) {
    const { pty } = namedPane(params);
    const keys = encodeKeys(params.keys ?? []);
    if (params.text) pty.paste(params.text);
    pty.type(keys);
  },

  "agent.focus"(params) {
    focusTab(namedAgent(params));
    return { type: "agent_info", agent: agentInfo(namedAgent(params)) };
  },

  "agent.rename"(params) {
    const tab = namedAgent(params);
    const name = params.name ?? undefined;
    if (name !== undefined && !/^[a-z][a-z0-9_-]{0,31}$/.test(name)) refuse("invalid_agent_name", NAME_RULE);
    if (name && allTabs().some((other) => other !== tab && other.agent?.name === name)) {
      refuse("agent_name_taken", `agent name ${name} is already used`);
    }
    tab.agent.name = name;
    return { type: "agent_info", agent: agentInfo(tab) };
  },

  "agent.prompt"(params) {
    if (required(params, "text") === "") refuse("empty_agent_prompt", "agent prompt must not be empty");
    const tab = namedAgent(params);
    if (tab.agent.status === "blocked") {
      refuse("agent_blocked", `agent ${params.target} is blocked and requires interactive input`);
    }
    tab.pty.paste(params.text);
    setTimeout(() => tab.pty.type("\r"), ENTER_DELAY_MS);
    return { type: "agent_prompted", agent: agentInfo(tab) };
  },

  "notification.show"(params) {
    if (!required(params, "title").trim()) refuse("invalid_params", "notification title is empty");
    return { type: "notification_show", shown: false, reason: "disabled" };
  },
};

function read(tab: Tab, params: Json) {
  const { format = "text", lines } = params;
  const source = required(params, "source");
  const rows = source.startsWith("recent") ? Math.max(lines ?? 0, 80) : undefined;
  const all = tab.pty.screen({ ansi: format === "ansi", rows }).split(/(?<=\n)/);
  const kept = lines ? all.slice(-lines) : all;
  const ids = { pane_id: tab.paneId, workspace_id: tab.workspace.id, tab_id: tab.id };
  const truncated = kept.length < all.length;
  return { type: "pane_read", read: { ...ids, source, format, text: kept.join(""), revision: 0, truncated } };
}
