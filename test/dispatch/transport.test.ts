import { describe, expect, test } from "bun:test";
import { pearscarf } from "../../cmd/lib/dispatch/pearscarf.ts";
import { type Pearscarf, startPearscarf, TRANSPORTS } from "./pearscarf/server.ts";

function connect({ url, key }: Pearscarf, given: object = {}, signal?: AbortSignal) {
  const transport = url.endsWith("/sse") ? "sse" : "http";
  const source = pearscarf({ url, apiKey: key, transport, timeoutMs: 30_000, ...given }, signal);
  return { ...source, todo: () => source.list({ status: "todo" }), [Symbol.asyncDispose]: source.close };
}

/** Bun's `rejects` blocks the event loop that the stand-in runs on. */
const failure = (work: Promise<unknown>) => work.catch(({ fault, message }) => `${fault}: ${message}`);
const never = () => new Promise(() => {});

describe.each([...TRANSPORTS])("%s", (transport) => {
  test("each kind of failure is told from an empty queue", async () => {
    using server = await startPearscarf(transport);
    await using source = connect(server);
    expect(await source.todo()).toEqual([]);
    expect(await source.get("intent_00000000")).toBeNull();

    expect(await failure(source.setStatus("intent_00000000", "done", "x"))).toMatch(/^call: .*INVALID_INTENT/);
    server.meddle(() => Promise.reject(new Error(`no database for ${server.key}`)));
    expect(await failure(source.todo())).toBe("call: pearscarf failed at query_intents: no database for [key]");
    server.stop();
    expect(await failure(source.todo())).toMatch(/^connection: .*cannot be reached/);
  });

  test("a wrong key and a missing key are named", async () => {
    using server = await startPearscarf(transport);
    expect(await failure(connect(server, { apiKey: "psk_wrong" }).todo())).toMatch(/^key: .*refused the key/);
    expect(await failure(connect(server, { apiKey: null }).todo())).toMatch(/^key: .*none was sent/);
  });

  test("a read goes through after a restart", async () => {
    using server = await startPearscarf(transport);
    await using source = connect(server);
    await source.todo();
    server.stop();
    await server.restart();
    const id = server.intents.submit({ body: "New" });
    expect(await source.todo()).toMatchObject([{ id }]);
  });

  test("a call that gets no answer ends at its time limit, or at the signal", async () => {
    using server = await startPearscarf(transport);
    const stopping = new AbortController();
    server.meddle(never);
    expect(await failure(connect(server, { timeoutMs: 100 }).todo())).toMatch(/did not answer in 0.1s/);
    server.meddle(() => {
      stopping.abort(new Error("Stop"));
      return never();
    });
    expect(await failure(connect(server, {}, stopping.signal).todo())).toEndWith("Stop");
  });

  test("the wrong transport is an error with its HTTP status", async () => {
    using server = await startPearscarf(transport);
    const wrong = connect(server, { transport: transport === "sse" ? "http" : "sse" });
    expect(await failure(wrong.todo())).toMatch(/^connection: .*HTTP 40[05]/);
  });
});

test("a list is whole and oldest first, however long, and rows from pearscarf 1.36 are understood", async () => {
  using server = await startPearscarf();
  await using source = connect(server);
  const ids = Array.from({ length: 10_001 }, (_, n) => `intent_${n}`);
  for (const id of ids) server.intents.rows.set(id, { intent_id: id, body: "x", status: "todo", intent_type: null });

  const listed = await source.todo();

  expect(listed.map(({ id }) => id)).toEqual(ids);
  expect(listed[0]).toMatchObject({ runtime: "claude", coordinator: false, dependsOn: [] });
});
