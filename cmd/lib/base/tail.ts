import { closeSync, openSync, readSync, statSync } from "node:fs";

const CHUNK_BYTES = 256 * 1024;

export interface Tail {
  /** The bytes added since the last call, a chunk at a time. A missing file has none. */
  chunks(): Generator<Buffer>;
  /** The whole lines added since the last call. */
  lines(): Generator<string>;
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Reads a growing file from `offset` on, in bounded memory. */
export function tail(path: string, offset = 0): Tail {
  let partial: Buffer[] = [];

  function* chunks(): Generator<Buffer> {
    const size = sizeOf(path);
    if (size <= offset) return;
    const file = openSync(path, "r");
    try {
      while (offset < size) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
        const count = readSync(file, buffer, 0, buffer.length, offset);
        if (count === 0) return;
        offset += count;
        yield buffer.subarray(0, count);
      }
    } finally {
      closeSync(file);
    }
  }

  function* lines(): Generator<string> {
    for (const chunk of chunks()) {
      const end = chunk.lastIndexOf(0x0a);
      if (end < 0) {
        partial.push(chunk);
        continue;
      }
      const text = Buffer.concat([...partial, chunk.subarray(0, end)]).toString();
      partial = [chunk.subarray(end + 1)];
      yield* text.split("\n");
    }
  }

  return { chunks, lines };
}

/** Each line of a stream, as it arrives. */
export async function* streamLines(stream: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield* lines;
  }
  if (partial) yield partial;
}
