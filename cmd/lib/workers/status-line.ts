import type { Status } from "./state";

/** Only the end of a long report is looked at, less the line that the cut falls in. */
const TAIL = 2000;
const FENCE = /^(```+|~~~+)$/;
const STATUS = /^(?:#+ ?|- )?status ?: ?(done|failed|question)[.!]?$/;
const LIKELY = /^(?:#+ ?|- )?status ?:\W*(done|question|fail(?:ed|ure)?|not done|incomplete|blocked|partial(?:ly)?)\b/;

/** What a report's last line says. Case, emphasis, a code fence, CRLF and blank lines make no difference. */
export function statusOf(report: string): Status | null {
  const text = report.trimEnd();
  const line = text
    .slice(-TAIL)
    .split(/[\r\n]/)
    .slice(text.length > TAIL ? 1 : 0)
    .map((each) => each.trim())
    .findLast((each) => each !== "" && !FENCE.test(each));
  return (STATUS.exec(bare(line ?? ""))?.[1] as Status | undefined) ?? null;
}

/** For a turn that has ended: what the last line that starts like a status says, wherever it is and however it goes on. */
export function likelyStatusOf(report: string): Status | null {
  const words = Array.from(report.matchAll(/^.{0,8}status.{0,40}/gim), ([line]) => LIKELY.exec(bare(line))?.[1]);
  const word = words.findLast(Boolean);
  return word === undefined ? null : word === "done" || word === "question" ? word : "failed";
}

function bare(line: string): string {
  return line.toLowerCase().replace(/[*_`]/g, "").replace(/\s+/g, " ").trim();
}
