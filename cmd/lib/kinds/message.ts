import { join } from "node:path";
import { writePrivate } from "../base/files";
import { oneLine } from "../base/text";
import type { Request } from "../store/types";
import type { Answer } from "./types";

// Linux refuses one argument over 128 KiB. A paste has no such limit, but agents take a long one slowly, some turn its
// tabs into spaces, and all would read an escape code in it as the end of the paste, with keys to follow.
const WAYS = {
  argument: { bytes: 96 * 1024, unfit: /\0/ },
  paste: { bytes: 16 * 1024, unfit: /[^\P{Cc}\n]/u },
  exactPaste: { bytes: 256 * 1024, unfit: /[^\P{Cc}\n\t]/u },
  line: { bytes: 1000, unfit: /\p{Cc}/u },
};

/** Where herd puts files for a worker to read. The rest of the data folder is the worker's. */
export function inboxOf(dataDir: string): string {
  return join(dataDir, "from-herd");
}

/** The text, if it survives that way of sending unchanged. Else a message that points to a file that holds it. */
export function fitMessage(text: string, way: keyof typeof WAYS, dataDir: string): string {
  if (Buffer.byteLength(text) <= WAYS[way].bytes && !WAYS[way].unfit.test(text)) return text;
  const path = writePrivate(join(inboxOf(dataDir), `message-${Bun.hash(text).toString(36)}.md`), text);
  return `Message from herd: my message to you is in the file ${path} . Read all of it, then do as it says.`;
}

/** For an agent that has no flag to append to its system prompt. */
export function withSystemText(system: string | null, text: string): string {
  return system === null ? text : `Instructions from herd, for this whole conversation:\n\n${system}\n\n---\n\n${text}`;
}

/** Gives an agent the answer that its own dialog or protocol has no place for. */
export function answerMessage({ type, summary }: Request, { decision, message }: Answer): string {
  const what = oneLine(summary, 300);
  if (decision === "reply") return `Message from herd: the answer to your question "${what}" is:\n\n${message}`;
  const verdict = type === "question" ? `your question "${what}" was declined` : `your request \`${what}\` was denied`;
  return `Message from herd: ${verdict}. Carry on with the task.${message ? ` The reason:\n\n${message}` : ""}`;
}
