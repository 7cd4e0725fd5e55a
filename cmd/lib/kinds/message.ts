import { join } from "node:path";
import { writePrivate } from "../base/files";

// Linux refuses one argument over 128 KiB. A paste has no such limit, but agents take a long one slowly, turn its tabs
// into spaces, and would read an escape code in it as the end of the paste, with keys to follow.
const WAYS = {
  argument: { bytes: 96 * 1024, unfit: /\0/ },
  paste: { bytes: 16 * 1024, unfit: /[^\P{Cc}\n]/u },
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
