import { homeDir } from "../base/paths";

/** The text, with each path in the home folder written from `~`. */
export function withTildes(text: string): string {
  const home = homeDir().replace(/\/+$/, "");
  return home ? text.replace(new RegExp(`(?<!\\S)${RegExp.escape(home)}(?=/|$)`, "g"), "~") : text;
}
