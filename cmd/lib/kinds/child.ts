import type { Subprocess } from "bun";
import { HerdError } from "../base/errors";
import { isDirectory } from "../base/paths";
import { mindGroup, within } from "../base/process";
import type { Launch } from "./types";

/** The kind's command as an argv, found on the PATH of whoever spawned the worker. */
export function commandOf({ flags, env, cwd }: Pick<Launch, "flags" | "env" | "cwd">): string[] {
  if (!isDirectory(cwd)) throw new HerdError("environment", `The folder ${cwd} is gone.`, "Restore it, or spawn anew.");
  const [program = "", ...rest] = flags.command;
  const path = Bun.which(program, { PATH: env.PATH ?? "", cwd });
  if (path) return [path, ...rest];
  throw new HerdError(
    "environment",
    `${program} is not installed, or not on the PATH.`,
    "Install it, or set the kind's command in config.toml.",
  );
}

export interface PipedChild {
  process: Subprocess<"pipe", "pipe", "pipe">;
  write(text: string): void;
  /** The end of what it has written to stderr. */
  stderr(): string;
  /** Resolves when it has exited and its group is gone. */
  ended: Promise<void>;
}

const STDERR_KEPT = 8000;

/** Starts an agent with no terminal, in a group of its own that ends with it, or with the keeper. */
export function startPiped(argv: string[], { cwd, env }: Pick<Launch, "cwd" | "env">): PipedChild {
  const child = Bun.spawn(argv, { cwd, env, stdio: ["pipe", "pipe", "pipe"], detached: true });
  let stderr = "";
  const drained = (async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      stderr = (stderr + text).slice(-STDERR_KEPT);
    }
  })();
  return {
    process: child,
    write(text) {
      // A child that has gone cannot take it, and its exit is reported by itself.
      Promise.try(async () => {
        await child.stdin.write(text);
        await child.stdin.flush();
      }).catch(() => {});
    },
    stderr: () => stderr,
    ended: mindGroup(child).then(async () => {
      // Something that it started in another group may hold the pipe open for ever.
      await within(100, drained);
    }),
  };
}
