import { closeSync, openSync } from "node:fs";
import type { Subprocess } from "bun";
import { writePrivate } from "./files";
import type { Env } from "./paths";

const GRACE_MS = 2000;

/** Signals a process, or with a negative pid a group. False if there is none. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Asks a detached child's whole group to end, then makes it. */
export async function endGroup(child: Subprocess): Promise<void> {
  if (!sendSignal(-child.pid, "SIGTERM")) return;
  await within(GRACE_MS, child.exited);
  sendSignal(-child.pid, "SIGKILL");
  await child.exited;
}

/** Ends a child that shares this process's group. */
export async function endProcess(child: Subprocess): Promise<void> {
  child.kill("SIGTERM");
  await within(GRACE_MS, child.exited);
  child.kill("SIGKILL");
  await child.exited;
}

// Nothing is ever written to the guard. Its pipe ends when its parent dies.
const GUARD = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/** Until disposed, ends the process group `pid` if this process dies, even by SIGKILL. */
export function guardGroup(pid: number): Disposable {
  const guard = Bun.spawn(["/bin/sh", "-c", GUARD, "herd-guard", String(pid)], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  guard.unref();
  return { [Symbol.dispose]: () => guard.kill("SIGKILL") };
}

/** The promise's value, or undefined if it takes longer than `ms`. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, ms);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

export function describeExit(child: Subprocess): string {
  return child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`;
}

export interface LoggedChild {
  process: Subprocess;
  /** Resolves when it has exited, and nothing that it started in its group is left. */
  ended: Promise<void>;
}

/** Runs a command in a group of its own, with its output in the file `log`, which is emptied first. */
export function startLogged(argv: string[], { cwd, env, log }: { cwd: string; env: Env; log: string }): LoggedChild {
  // A pipe would stay open for as long as anything that the command left in the background.
  const file = openSync(writePrivate(log, ""), "a");
  try {
    const child = Bun.spawn(argv, { cwd, env, stdio: ["ignore", file, file], detached: true });
    return { process: child, ended: mindGroup(child) };
  } finally {
    closeSync(file);
  }
}

/** Sees to it that a detached child's group ends with the child, or with this process. */
export async function mindGroup(child: Subprocess): Promise<void> {
  using _ = guardGroup(child.pid);
  await child.exited;
  await endGroup(child);
}
