import type { Json } from "../model/steps.ts";

export class UsageError extends Error {}

interface Command {
  /** The params that the positional arguments fill. One that ends in `...` takes the rest. */
  args?: string[];
  flags?: string[];
  method?: string;
  prints?: "json" | "screen" | "nothing";
  adjust?: (params: Json) => Json;
}

const CREATE_FLAGS = ["cwd", "label", "env", "focus", "no-focus"];

const read = (target: string): Command => ({
  args: [target],
  flags: ["source", "lines", "format"],
  prints: "screen",
  adjust: ({ source = "recent", lines, ...rest }) => ({
    ...rest,
    source: snake(source),
    lines: lines && Number(lines),
  }),
});

const COMMANDS: Record<string, Command> = {
  "server stop": { prints: "nothing" },
  "api snapshot": { method: "session.snapshot" },
  "notification show": { args: ["title"], flags: ["body", "position", "sound"] },
  "workspace list": {},
  "workspace create": { flags: CREATE_FLAGS },
  "workspace get": { args: ["workspace_id"] },
  "workspace focus": { args: ["workspace_id"] },
  "workspace close": { args: ["workspace_id"] },
  "tab list": { flags: ["workspace"] },
  "tab create": { flags: ["workspace", ...CREATE_FLAGS] },
  "tab get": { args: ["tab_id"] },
  "tab focus": { args: ["tab_id"] },
  "tab rename": { args: ["tab_id", "label..."], adjust: (params) => ({ ...params, label: params.label.join(" ") }) },
  "tab close": { args: ["tab_id"] },
  "pane list": { flags: ["workspace"] },
  "pane get": { args: ["pane_id"] },
  "pane read": read("pane_id"),
  "pane close": { args: ["pane_id"] },
  "pane process-info": { flags: ["pane"] },
  "pane send-text": { args: ["pane_id", "text"], prints: "nothing" },
  "pane send-keys": { args: ["pane_id", "keys..."], prints: "nothing" },
  "pane run": {
    args: ["pane_id", "words..."],
    method: "pane.send_input",
    prints: "nothing",
    adjust: ({ pane_id, words }) => ({ pane_id, text: words.join(" "), keys: ["enter"] }),
  },
  "pane report-metadata": {
    args: ["pane_id"],
    flags: ["source", "title", "display-agent", "token", "state-label", "clear-title"],
    prints: "nothing",
  },
  "agent list": {},
  "agent get": { args: ["target"] },
  "agent read": read("target"),
  "agent focus": { args: ["target"] },
  "agent rename": { args: ["target", "name"], adjust: (p) => (p.name === "--clear" ? { target: p.target } : p) },
  "agent prompt": { args: ["target", "text"] },
  "agent send-keys": { args: ["target", "keys..."] },
};

const SWITCHES: Record<string, Json> = {
  focus: { focus: true },
  "no-focus": { focus: false },
  "clear-title": { clear_title: true },
};
const MAPS: Record<string, string> = { env: "env", token: "tokens", "state-label": "state_labels" };
const IDS: Record<string, string> = { workspace: "workspace_id", pane: "pane_id" };

const snake = (text: string) => text.replaceAll("-", "_");

export function parseCommand([noun, verb, ...words]: string[]) {
  const command = COMMANDS[`${noun} ${verb}`];
  if (!command) throw new UsageError(`the stand-in for herdr has no command: ${noun} ${verb}`);
  const { args = [], flags = [], method = snake(`${noun}.${verb}`), prints = "json", adjust } = command;

  const params: Json = {};
  for (const arg of args) {
    if (words.length === 0) throw new UsageError(`usage: herdr ${noun} ${verb} <${args.join("> <")}>`);
    params[arg.replace("...", "")] = arg.endsWith("...") ? words.splice(0) : words.shift();
  }
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const flag = flags.find((name) => word === `--${name}`);
    if (!flag) throw new UsageError(`unknown option: ${word}`);
    Object.assign(params, SWITCHES[flag] ?? flagValue(flag, words.shift(), params));
  }
  return { id: `cli:${noun}:${verb}`, method, params: adjust?.(params) ?? params, prints };
}

function flagValue(flag: string, value: string | undefined, params: Json) {
  if (value === undefined) throw new UsageError(`missing value for --${flag}`);
  const map = MAPS[flag];
  if (!map) return { [IDS[flag] ?? snake(flag)]: value };
  const [key = "", ...rest] = value.split("=");
  return { [map]: { ...params[map], [key]: rest.join("=") } };
}
