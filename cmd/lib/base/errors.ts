export const EXIT_CODES = {
  bug: 1,
  usage: 2,
  timeout: 3,
  attention: 4,
  failed: 5,
  not_found: 6,
  conflict: 7,
  environment: 8,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** The one error type: `message` is the problem, `hint` the next step. */
export class HerdError extends Error {
  override readonly name = "HerdError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, cause?: unknown) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
  }

  get exitCode(): number {
    return EXIT_CODES[this.code];
  }
}

const STORE = "herd's state folder ($HERD_HOME, else ~/.local/state/herd)";

const SYSTEM_FAULTS: [codes: RegExp, problem: string, hint: string][] = [
  [/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR)/, "The disk is full or failing", "Free some space and try again."],
  [
    /^(EACCES|EPERM|EROFS|SQLITE_READONLY|SQLITE_CANTOPEN)/,
    "A file cannot be read or written",
    `Check the permissions of that path and of ${STORE}. A sandbox must let herd write there.`,
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    "The store is damaged",
    `Move herd.db* out of ${STORE} to start a new store. Reports, data folders and worktrees stay where they are.`,
  ],
  [/^SQLITE_BUSY/, "Another process keeps the store locked", "Look for a suspended herd process, then try again."],
];

export function asHerdError(error: unknown): HerdError {
  if (error instanceof HerdError) return error;
  const message = messageOf(error);
  const fault = SYSTEM_FAULTS.find(([codes]) => codes.test(codeOf(error)));
  if (fault) return new HerdError("environment", `${fault[1]}: ${message}.`, fault[2], error);
  return new HerdError("bug", `herd hit a bug: ${message}`, "Run it again with HERD_DEBUG=1 and report that.", error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, or "". */
export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code ?? "");
}
