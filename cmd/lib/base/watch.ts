import { watch } from "node:fs";
import { basename, dirname } from "node:path";

const POLL_MS = 100;

/** Calls `changed` when the file may have changed. Its folder must exist. */
export function watchFile(path: string, changed: () => void): Disposable {
  const name = basename(path);
  try {
    const watcher = watch(dirname(path), (_, file) => {
      if (!file || file === name) changed();
    }).on("error", changed);
    return { [Symbol.dispose]: () => watcher.close() };
  } catch {
    // Linux allows a user 128 watching processes by default, for all programs together.
    const timer = setInterval(changed, POLL_MS);
    return { [Symbol.dispose]: () => clearInterval(timer) };
  }
}

export interface Alarm {
  ring(): void;
  /** Resolves at the next ring or after `ms`; at once, if it has rung since the last sleep. */
  sleep(ms: number): Promise<void>;
}

export function alarm(): Alarm {
  let rung = false;
  let wake: (() => void) | undefined;
  return {
    ring() {
      rung = true;
      wake?.();
    },
    async sleep(ms) {
      if (!rung) {
        const { promise, resolve } = Promise.withResolvers<void>();
        const timer = setTimeout(resolve, Math.max(0, ms));
        wake = resolve;
        await promise;
        clearTimeout(timer);
      }
      rung = false;
    },
  };
}
