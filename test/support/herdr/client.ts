import type { Json } from "../model/steps.ts";

/** Sends one request on a connection of its own, which is all that herdr takes, and returns the whole reply. */
export function request(socketPath: string, message: Json): Promise<Json> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const chunks: Buffer[] = [];
  let unsent = Buffer.from(`${JSON.stringify(message)}\n`);

  function send(socket: Bun.Socket) {
    unsent = unsent.subarray(Math.max(0, socket.write(unsent)));
  }

  Bun.connect({
    unix: socketPath,
    socket: {
      open: send,
      drain: send,
      data(socket, chunk) {
        chunks.push(Buffer.from(chunk));
        if (!chunk.includes("\n")) return;
        resolve(Buffer.concat(chunks).toString());
        socket.end();
      },
      close: () => reject(new Error("herdr closed the connection without a reply")),
      error: (_, error) => reject(error),
    },
  }).catch(reject);
  return promise.then(JSON.parse);
}
