import type { Env } from "../base/paths";

/** Whether a cron daemon runs. Null where that cannot be told: with no ps, and on macOS, which starts one on demand. */
export function cronRuns(env: Env = process.env): boolean | null {
  const ps = process.platform === "darwin" ? null : Bun.which("ps", { PATH: env.PATH ?? "" });
  const listing = ps ? Bun.spawnSync([ps, "-A", "-o", "comm="], { env, stderr: "ignore" }) : null;
  return listing?.success ? /crond?\s*$/m.test(listing.stdout.toString()) : null;
}
