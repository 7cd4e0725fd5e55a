import { type ErrorCode, HerdError } from "../base/errors";
import { privatePath } from "../base/paths";
import { exchange } from "../base/socket";
import type { Answer } from "../kinds/types";

// What must last goes to a keeper through the store. These are of use only while its agent lives.
export type KeeperCall =
  | { type: "hook"; payload: unknown }
  | { type: "answer"; requestId: string; answer: Answer; by: string }
  | { type: "keys"; requestId: string | null; keys: string[]; by: string };

export interface KeeperReply {
  result?: object | null;
  error?: { code: ErrorCode; message: string; hint: string };
}

export function keeperSocket(workerId: string): string {
  return privatePath(workerId, "keeper.sock");
}

export async function callKeeper(socket: string, call: KeeperCall, timeoutMs?: number): Promise<object | null> {
  const text = await exchange(socket, JSON.stringify(call), { timeoutMs }).catch((error) => {
    throw new HerdError("conflict", "The worker's keeper did not answer.", "See how it stands with: herd ls", error);
  });
  const { result = null, error }: KeeperReply = JSON.parse(text);
  if (error) throw new HerdError(error.code, error.message, error.hint);
  return result;
}
