import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { HerdError } from "../base/errors";
import { writePrivate } from "../base/files";
import { lock } from "../base/lock";
import { homeDir, stateDir } from "../base/paths";
import { herdArgv } from "../base/self";
import { oneLine, shellQuote } from "../base/text";

// A crontab is held as Latin-1, one character a byte, so that the user's lines go back exactly as they came.

const CRONTAB_MS = 20_000;
/** A file with the time of herd's last write. */
const WRITTEN = "crontab-written";
/** What cron, cronie and macOS say, and what BusyBox says. Any other failure must not be taken for an empty crontab. */
const NONE_YET = /no crontab for |can't open '[^/']+': No such file/;

/** What a scheduler runs. `env` sets the variable, as a crontab's SHELL may be one with another syntax. */
export function scheduledCommand(name: string): string {
  const words = ["/usr/bin/env", `HERD_HOME=${stateDir()}`, ...herdArgv("loop", "run", name, "--scheduled")];
  const unfit = words.find((word) => /[\p{Cc}\\]/u.test(word));
  if (unfit === undefined) return words.map(shellQuote).join(" ");
  throw new HerdError(
    "environment",
    `A crontab cannot hold ${JSON.stringify(unfit)}.`,
    "Keep herd and $HERD_HOME in folders with no backslash or control character in their paths.",
  );
}

export function crontabProgram(): string | null {
  return Bun.which("crontab", { PATH: process.env.PATH ?? "" });
}

/** The loops of this store that have a line. */
export async function loopsInCrontab(): Promise<Set<string>> {
  const program = crontabProgram();
  const lines = program ? (await read(program)).filter((line) => !line.trimStart().startsWith("#")) : [];
  return new Set(lines.flatMap((line) => loopOf(line) ?? []));
}

/** Runs `change` while no other herd of this user, whatever its store, can edit the crontab. */
export async function withCrontab<T>(change: () => Promise<T>): Promise<T> {
  using _ = await lock(sharedFile("crontab"));
  return await change();
}

/** Writes a loop's line, or with a null schedule removes it. Call it in `withCrontab`. With no cron it does nothing. */
export async function setLine(name: string, schedule: string | null): Promise<void> {
  const program = crontabProgram();
  if (!program) return;
  const lastWrite = statSync(sharedFile(WRITTEN), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  await Bun.sleep(pauseBeforeWrite(lastWrite, Date.now()));
  const before = await read(program);
  const after = before.filter((line) => loopOf(line) !== name);
  if (schedule !== null) {
    // cron ends a command at a bare %, even in quotes.
    const line = `${schedule} ${scheduledCommand(name).replaceAll("%", "\\%")}${marker()}${name}`;
    // Some crons read the lines below a CRON_TZ in that zone.
    const zoned = after.findIndex((each) => /^\s*CRON_TZ\s*=/.test(each));
    after.splice(zoned < 0 ? after.length : zoned, 0, Buffer.from(line).toString("latin1"));
  }
  if (!Bun.deepEquals(before, after)) await install(program, after);
}

/**
 * cron reloads when the crontab's time differs, in whole seconds, from what it last saw, and looks as each minute begins.
 * If it looked between two writes of the same second, it would never see the later one.
 */
export function pauseBeforeWrite(lastWrite: number, now: number): number {
  const second = Math.floor(now / 1000);
  if (second % 60 > 2 || Math.floor(lastWrite / 1000) !== second) return 0;
  // A file's time can lag the clock by a tick.
  return 1020 - (now % 1000);
}

/** One for the user, whatever the store. */
function sharedFile(name: string): string {
  return join(homeDir(), ".local/state/herd/locks", name);
}

/** Two stores may each have a loop of the same name. */
function marker(): string {
  return ` # herd-loop:${Bun.SHA256.hash(stateDir(), "hex").slice(0, 8)}:`;
}

function loopOf(line: string): string | null {
  return line.includes(" # herd-loop:") ? (line.split(marker())[1]?.trimEnd() ?? null) : null;
}

async function read(program: string): Promise<string[]> {
  const { code, stdout, stderr } = await crontab([program, "-l"]);
  if (code === 0) return stdout === "" ? [] : stdout.replace(/\n$/, "").split("\n");
  if (code === 1 && stdout === "" && NONE_YET.test(stderr)) return [];
  throw failure("read", stderr || `crontab -l exited with ${code}`);
}

async function install(program: string, lines: string[]): Promise<void> {
  // From a pipe, crontab would install half of the text if this process died while writing it.
  const text = Buffer.from(lines.map((line) => `${line}\n`).join(""), "latin1");
  const draft = writePrivate(join(stateDir(), "crontab.new"), text);
  try {
    const { code, stderr } = await crontab([program, "-"], draft);
    if (code !== 0) throw failure("written", stderr || `crontab exited with ${code}`);
    writePrivate(sharedFile(WRITTEN), "\n");
  } finally {
    rmSync(draft, { force: true });
  }
}

async function crontab(argv: string[], input?: string): Promise<{ code: number; stdout: string; stderr: string }> {
  const child = Bun.spawn(argv, {
    // With CRONTAB_NOHEADER=N, Debian's would list its own header, which would then pile up.
    env: { ...process.env, LC_ALL: "C", CRONTAB_NOHEADER: "Y" },
    stdio: [input ? Bun.file(input) : "ignore", "pipe", "pipe"],
    timeout: CRONTAB_MS,
  });
  const [code, bytes, stderr] = await Promise.all([child.exited, child.stdout.bytes(), child.stderr.text()]);
  return { code, stdout: Buffer.from(bytes).toString("latin1"), stderr };
}

function failure(verb: string, why: string): HerdError {
  return new HerdError(
    "environment",
    `Your crontab could not be ${verb}, and is as it was: ${oneLine(why, 300)}`,
    "Check that crontab -l and crontab -e work for you, then try again.",
  );
}
