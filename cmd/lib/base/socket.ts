import type { Socket } from "bun";
import { decode } from "./files";

// herdr and the keeper both take one JSON line on a Unix socket, and answer with one.

/** Connects and sends the first of `bytes`. Null, with nothing sent, leaves both to Bun. */
export type Dial = (path: string, bytes: Buffer) => { fd: number; sent: number } | null;

interface CallOptions {
  timeoutMs?: number;
  dial?: Dial;
}

/** The reply's text. Rejects if nothing listens, if the peer hangs up first, or after `timeoutMs`. */
export function exchange(path: string, request: string, { timeoutMs, dial }: CallOptions = {}): Promise<string> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const timer = timeoutMs ? setTimeout(() => reject(new Error("no reply in time")), timeoutMs) : undefined;
  const line = lineReader(resolve);
  const bytes = Buffer.from(`${request}\n`);
  const dialled = dial?.(path, bytes);
  const send = writer(bytes.subarray(dialled?.sent));
  const connecting = Bun.connect({
    // Bun takes a connected descriptor in place of a path, though its types do not say so.
    ...((dialled ? { fd: dialled.fd } : { unix: path }) as { unix: string }),
    socket: {
      open: send,
      drain: send,
      data: (_, chunk) => line(chunk),
      close: () => reject(new Error("the connection closed with no reply")),
      error: (_, error) => reject(error),
    },
  });
  connecting.catch(reject);
  return promise.finally(() => {
    clearTimeout(timer);
    connecting.then((socket) => socket.end()).catch(() => {});
  });
}

interface Call {
  read(chunk: Buffer): void;
  send?(socket: Socket<Call>): void;
  gone: AbortController;
}

/** Serves `respond`, whose signal aborts if the caller hangs up. `respond` must not reject. */
export function serve(path: string, respond: (request: string, gone: AbortSignal) => Promise<string>): Disposable {
  const server = Bun.listen<Call>({
    unix: path,
    socket: {
      open(socket) {
        const gone = new AbortController();
        const read = lineReader(async (request) => {
          socket.data.send = writer(Buffer.from(`${await respond(request, gone.signal)}\n`));
          socket.data.send(socket);
        });
        socket.data = { gone, read };
      },
      data: (socket, chunk) => socket.data.read(chunk),
      drain: (socket) => socket.data.send?.(socket),
      close: (socket) => socket.data.gone.abort(),
    },
  });
  return { [Symbol.dispose]: () => server.stop(true) };
}

function lineReader(complete: (line: string) => void): (chunk: Buffer) => void {
  const chunks: Buffer[] = [];
  return (chunk) => {
    chunks.push(Buffer.from(chunk));
    if (chunk.at(-1) === 0x0a) complete(decode(Buffer.concat(chunks)).slice(0, -1));
  };
}

/** Bun's sockets take what fits and buffer nothing, so this is called again at each drain. */
function writer(bytes: Buffer): (socket: Socket<unknown>) => void {
  let rest = bytes;
  return (socket) => {
    if (rest.length > 0) rest = rest.subarray(Math.max(0, socket.write(rest)));
  };
}
