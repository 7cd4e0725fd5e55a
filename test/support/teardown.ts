import { pidsMentioning, signal } from "./processes.ts";
import { until } from "./until.ts";

const pending = new Set<() => Promise<void>>();

/** Makes `dispose` run once, at the latest in `disposeAll`: a test that times out never leaves its `using` block. */
export function disposer(dispose: () => Promise<void>) {
  const once = async () => {
    if (pending.delete(once)) await dispose();
  };
  pending.add(once);
  return once;
}

export async function disposeAll() {
  await Promise.all([...pending].map((dispose) => dispose()));
}

/** Ends whatever still runs in a world. Its home is a random path, so nothing else can mention it. */
export async function endLeftovers(home: string) {
  await until(() => {
    const pids = pidsMentioning(home);
    for (const pid of pids) signal(pid, "SIGKILL");
    return pids.length === 0;
  }, `the processes of ${home} to end`);
}
