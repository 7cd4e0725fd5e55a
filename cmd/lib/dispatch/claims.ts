import { oneLine } from "../base/text";
import type { Context } from "./context";
import { redact } from "./secret";
import type { Intent } from "./source";

// An intent has no lease, and no field for a reason. Its free-text `setBy` serves as both.

const SIGNED = /^herd-dispatch:(\w+)( gave up)?/;

/** How many dependencies are worth a request each, before one for all that is done. */
const FEW = 8;

export function signature({ id, config }: Context, remark?: string): string {
  return `herd-dispatch:${id}${remark ? ` ${oneLine(redact(remark, config.pearscarf.apiKey), 200)}` : ""}`;
}

export function isClaimedHere(context: Context, intent: Intent): boolean {
  return intent.status === "in_progress" && intent.setBy === signature(context);
}

export function isClaimedElsewhere(context: Context, { status, setBy }: Intent): boolean {
  return status === "in_progress" && (SIGNED.exec(setBy)?.[1] ?? context.id) !== context.id;
}

export function isGivenUp({ status, setBy }: Intent): boolean {
  return status === "in_progress" && SIGNED.exec(setBy)?.[2] !== undefined;
}

/** The write is unconditional, so `intent` must have been read just now. Of two claimers, the later one keeps it. */
export async function claim(context: Context, intent: Intent): Promise<boolean> {
  if (isClaimedHere(context, intent)) return true;
  await context.source.setStatus(intent.id, "in_progress", signature(context));
  const after = await context.source.get(intent.id);
  return after !== null && isClaimedHere(context, after);
}

/** The first dependency that the source does not say is done. */
export async function unmetDependency({ source }: Context, { dependsOn }: Intent): Promise<string | undefined> {
  const found =
    dependsOn.length > FEW
      ? await source.list({ status: "done" })
      : await Promise.all(dependsOn.map((id) => source.get(id)));
  const done = new Set(found.flatMap((intent) => (intent?.status === "done" ? intent.id : [])));
  return dependsOn.find((id) => !done.has(id));
}
