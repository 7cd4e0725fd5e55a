import type { Status } from "./state";

const FENCE = /^(```+|~~~+)$/;
const STATUS = /^(?:#+ ?|- )?status ?: ?(done|failed|question)[.!]?$/;

/** What a report's last line says. Case, emphasis, a code fence, CRLF and blank lines make no difference. */
export function statusOf(report: string): Status | null {
  const line = report
    .trimEnd()
    .slice(-2000)
    .split(/[\r\n]/)
    .map((each) => each.trim())
    .findLast((each) => each !== "" && !FENCE.test(each));
  const bare = line?.toLowerCase().replace(/[*_`]/g, "").replace(/\s+/g, " ").trim() ?? "";
  return (STATUS.exec(bare)?.[1] as Status | undefined) ?? null;
}
