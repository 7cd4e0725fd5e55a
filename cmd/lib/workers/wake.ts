import { lockPath, tryLock } from "../base/lock";
import { liveSession } from "../kinds/claude/home";
import { currentCaller, isWorker } from "./caller";
import { adoptOrphans, announce, unannounced, waitLock } from "./news";
import { watchStore } from "./settle";

const RECHECK_MS = 100;

/**
 * Run by a head's Claude Code as a background hook. Resolves with the message that should wake it, when there is news,
 * no wait is running and it is idle; or with null if this process has no such job.
 */
export async function awaitNews(): Promise<string | null> {
  const claude = Number(process.env.CLAUDE_PID) || process.ppid;
  const parent = process.ppid;
  const caller = currentCaller();
  // A worker's keeper wakes it. Print mode does not exit until its hooks have.
  if (isWorker(caller) || process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk")) return null;
  // Claude starts one more of these at every prompt and every stop.
  using only = tryLock(lockPath("wake", `${claude} ${caller.owner}`));
  if (!only) return null;
  await adoptOrphans(caller);
  // A Claude that is killed outright does not end its hooks.
  const orphaned = (): boolean => process.ppid !== parent;

  for (;;) {
    await watchStore(() => orphaned() || unannounced(caller.owner).length > 0 || undefined);
    if (orphaned()) return null;
    const message = wakeIfIdle(claude, caller.owner);
    if (message) return message;
    await Bun.sleep(RECHECK_MS);
  }
}

/** A busy head may be about to wait by itself, and waking it as well would cost a turn for nothing. */
function wakeIfIdle(claude: number, owner: string): string | null {
  const status = liveSession(claude, process.env)?.status;
  if (status === "busy" || status === "waiting") return null;
  using noWait = tryLock(waitLock(owner));
  const news = noWait ? unannounced(owner) : [];
  return news.length > 0 ? announce(news, owner, "") : null;
}
