import type { Json } from "../model/steps.ts";
import { refuse, required } from "./errors.ts";
import type { Tab } from "./state.ts";

const STATES = ["idle", "working", "blocked", "done", "unknown"];
const FIELDS = ["title", "display_agent", "state_labels"] as const;

/** Unlike herdr, it keeps no sources apart, and ignores `seq` and `ttl_ms`. */
export function reportMetadata(tab: Tab, params: Json) {
  check(params);
  for (const field of FIELDS) {
    if (params[`clear_${field}`]) tab.metadata[field] = undefined;
    if (params[field] == null) continue;
    tab.metadata[field] = (field === "state_labels" ? tidyMap(params[field]) : tidy(params[field])) as never;
  }
  tab.metadata.tokens = tidyMap({ ...tab.metadata.tokens, ...params.tokens });
  tab.revision++;
}

function check(params: Json) {
  if (!/^[\w:.-]{1,80}$/.test(required(params, "source"))) refuse("invalid_metadata_source", "invalid metadata source");
  const keys = Object.keys(params.tokens ?? {});
  if (keys.length > 16 || keys.some((key) => !/^[\w-]{1,32}$/.test(key))) {
    refuse("invalid_metadata_token", `invalid metadata token keys: ${keys}`);
  }
  const unknown = Object.keys(params.state_labels ?? {}).find((name) => !STATES.includes(name));
  if (unknown) refuse("invalid_state_label", `unknown state label: ${unknown}`);
  if (keys.length === 0 && !FIELDS.some((field) => params[field] || params[`clear_${field}`])) {
    refuse("invalid_metadata_request", "missing metadata field to set or clear");
  }
}

function tidy(text: string | null): string | undefined {
  const printable = (text ?? "").replace(/\p{Cc}/gu, "").trim();
  return [...printable].slice(0, 80).join("") || undefined;
}

function tidyMap(map: Record<string, string | null>) {
  const entries = Object.entries(map).flatMap(([key, value]) => (tidy(value) ? [[key, tidy(value)]] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
