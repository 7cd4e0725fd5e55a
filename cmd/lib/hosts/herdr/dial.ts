import { dlopen } from "bun:ffi";
import { closeSync } from "node:fs";
import type { Dial } from "../../base/socket";

// If a request has not arrived when herdr first reads a new connection, herdr sleeps for 100 ms. Bun goes round its
// event loop between connecting and writing, and is too late nine times in ten. Two system calls in a row are in time.

const AF_UNIX = 1;
const STREAM_NONBLOCK_CLOEXEC = 0x1 | 0x800 | 0x80000;
const MSG_NOSIGNAL = 0x4000;
const ADDRESS_BYTES = 110;

const SYMBOLS = {
  socket: { args: ["i32", "i32", "i32"], returns: "i32" },
  connect: { args: ["i32", "ptr", "u32"], returns: "i32" },
  send: { args: ["i32", "ptr", "usize", "i32"], returns: "i32" },
} as const;

type Libc = ReturnType<typeof dlopen<typeof SYMBOLS>>["symbols"];

let loaded: Libc | null | undefined;

export const dial: Dial = (path, bytes) => {
  if (loaded === undefined) loaded = loadLibc();
  const libc = loaded;
  if (!libc || Buffer.byteLength(path) > ADDRESS_BYTES - 3) return null;
  const address = Buffer.alloc(ADDRESS_BYTES);
  address.writeUInt16LE(AF_UNIX);
  address.write(path, 2);
  const attempt = (fd: number): number => {
    libc.connect(fd, address, ADDRESS_BYTES);
    return libc.send(fd, bytes, bytes.length, MSG_NOSIGNAL);
  };
  // A function's first run is slow, so that one is on no socket.
  attempt(-1);
  const fd = libc.socket(AF_UNIX, STREAM_NONBLOCK_CLOEXEC, 0);
  const sent = attempt(fd);
  if (sent > 0) return { fd, sent };
  if (fd >= 0) closeSync(fd);
  return null;
};

/** The constants above are Linux's. Elsewhere, calls to herdr only take longer. */
function loadLibc(): Libc | null {
  try {
    return process.platform === "linux" ? dlopen("libc.so.6", SYMBOLS).symbols : null;
  } catch {
    return null;
  }
}
