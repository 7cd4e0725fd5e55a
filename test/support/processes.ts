import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";

export interface Process {
  pid: number;
  name: string;
  group: number;
  /** Equal for all the processes of one terminal. */
  session: number | string;
  /** The process group that has this process's terminal. */
  foregroundGroup: number;
}

const HAS_PROC = existsSync("/proc/self/stat");

/** Every live process. Zombies are left out, as in a container nothing may ever reap them. */
export function processes(): Process[] {
  if (!HAS_PROC) return ps("-axo", "pid=,state=,pgid=,tty=,tpgid=,comm=").split("\n").flatMap(fromPsLine);
  return readdirSync("/proc").flatMap((entry) => (/^\d+$/.test(entry) ? fromProc(Number(entry)) : []));
}

export function argvOf(pid: number): string[] {
  if (!HAS_PROC) return ps("-wwo", "command=", "-p", `${pid}`).split(" ");
  return readProc(pid, "cmdline").replace(/\0$/, "").split("\0");
}

export function cwdOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

/** The other processes that have `text` in their environment or arguments. */
export function pidsMentioning(text: string): number[] {
  const pids = HAS_PROC
    ? processes()
        .map(({ pid }) => pid)
        .filter((pid) => (readProc(pid, "environ") + readProc(pid, "cmdline")).includes(text))
    : ps("-axEwwo", "pid=,command=")
        .split("\n")
        .filter((line) => line.includes(text))
        .map((line) => Number.parseInt(line, 10));
  return pids.filter((pid) => pid !== process.pid);
}

export function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

function fromProc(pid: number): Process[] {
  const [, name = "", rest = ""] = readProc(pid, "stat").match(/\((.*)\) (.*)/s) ?? [];
  const [state, , group, session, , foreground] = rest.split(" ");
  if (!state || state === "Z") return [];
  return [{ pid, name, group: Number(group), session: Number(session), foregroundGroup: Number(foreground) }];
}

function fromPsLine(line: string): Process[] {
  const [pid, state, group, tty = "", foreground, ...command] = line.trim().split(/\s+/);
  if (!state || state.startsWith("Z")) return [];
  const session = tty.startsWith("?") ? Number(pid) : tty;
  const name = basename(command.join(" "));
  return [{ pid: Number(pid), name, group: Number(group), session, foregroundGroup: Number(foreground) }];
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function ps(...args: string[]): string {
  return Bun.spawnSync(["/bin/ps", ...args])
    .stdout.toString()
    .trim();
}
