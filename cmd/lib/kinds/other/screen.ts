import type { RequestFields } from "../requests";
import { plainLines, undimmed } from "../screen";

// What the screens of most agents have in common.

const WORKING = /\besc(ape)? (again )?(to )?interrupt|\(esc to cancel,/i;
const ASKS_ON_LAST_LINE = /[[(]y(es)?\/no?\b[^\s]*[\])]\W*$|\bpress (enter|return|any key)\b(?! to send)/i;
const MENU =
  /^[\s│┃|]*[❯›●▶➤→◉] *(\d[.)] |\[\w\] |(yes|no|allow|trust)\b)|\b(enter|↵|⏎):? (to )?(confirm|select|continue)\b/i;
const AT_START =
  /\b(trust|update|upgrade|install|accept|allow|proceed|continue)\b[^.]*\?|^\W*((please )?(sign|log) ?in (to|with)|(enter|paste) your|(select|choose) (a|an|your|how))\b|^[\s│┃|]*> *1[.)] /i;

export function linesOf(screen: string): string[] {
  return plainLines(screen).filter((line) => line.trim() !== "");
}

export function isWorking(lines: string[]): boolean {
  return lines.slice(-8).some((line) => WORKING.test(line));
}

/** Before the first message, all that is on the screen is the agent's own, so more of it can count. */
export function showsDialog(lines: string[], atStart: boolean): boolean {
  if (ASKS_ON_LAST_LINE.test(lines.findLast((line) => !/^[\s─│╰╯└┘]*$/.test(line)) ?? "")) return true;
  const answered = (line: string): boolean => /[\])]\W* \w+$/.test(line);
  if (atStart) return lines.some((line) => MENU.test(line) || (AT_START.test(line) && !answered(line)));
  return lines.slice(-8).some((line) => MENU.test(line));
}

export function dialogOf(lines: string[]): RequestFields {
  const words = lines.map((line) => line.replace(/^\W+|[\s│┃|]+$/g, "")).filter((line) => /\p{L}/u.test(line));
  const near = words.slice(-12);
  const summary = near.findLast((line) => /\?|permission/i.test(line)) ?? near.at(-1) ?? "";
  // Digits are left out, so that a timer does not make a new request every second.
  return { type: "dialog", summary, detail: near.join("\n").replace(/\b\d+(\.\d+)?m?s\b/g, "…") };
}

/** The words near the foot of the screen, where an input box is, less any placeholder. */
export function footWords(screen: string): string[] {
  const lines = screen.split(/\r?\n/).map(undimmed);
  const foot = lines.filter((line) => line.trim() !== "").slice(-6);
  return foot.join(" ").match(/\p{L}+/gu) ?? [];
}
