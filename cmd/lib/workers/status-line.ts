import type { Status } from "./state";

/** Only the end of a long report is looked at, less the line that the cut falls in. */
const TAIL = 2000;
const FENCE = /^(```+|~~~+)$/;
const STATUS = /^(?:#+ ?|- )?status ?: ?(done|failed|question)[.!]?$/;

/** What a report's last line says. Case, emphasis, a code fence, CRLF and blank lines make no difference. */
export function statusOf(report: string): Status | null {
  const text = report.trimEnd();
  const line = text
    .slice(-TAIL)
    .split(/[\r\n]/)
    .slice(text.length > TAIL ? 1 : 0)
    .map((each) => each.trim())
    .findLast((each) => each !== "" && !FENCE.test(each));
  const bare = line?.toLowerCase().replace(/[*_`]/g, "").replace(/\s+/g, " ").trim() ?? "";
  return (STATUS.exec(bare)?.[1] as Status | undefined) ?? null;
}
