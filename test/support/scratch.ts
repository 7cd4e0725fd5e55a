import { mkdtempSync, realpathSync, rmSync } from "node:fs";

/** Short, for the sake of socket paths, and not under /tmp, where Codex refuses to keep its helpers. */
export const makeScratch = (prefix: string) => realpathSync(mkdtempSync(`/var/tmp/${prefix}-`));

export function removeScratch(dir: string) {
  if (process.env.HERD_TEST_KEEP) console.error(`Kept ${dir}`);
  else rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}
