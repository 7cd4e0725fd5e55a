import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { exchange, serve } from "../../cmd/lib/base/socket.ts";
import { type World, world } from "../support/world.ts";
import * as t from "./workers.ts";

/** Stands between herd and the world's herdr, and lets `tamper` decide what becomes of typed text. */
async function idleWorkerBehindProxy(w: World, tamper) {
  await t.spawn(w, "a", w.model.script(...t.reports(w, "a", "first")));
  await t.result(w, "a");
  const path = w.env.HERDR_SOCKET_PATH;
  const forward = (request) => exchange(`${path}.real`, JSON.stringify(request));
  renameSync(path, `${path}.real`);
  const proxy = serve(path, (line) => {
    const request = JSON.parse(line);
    return (request.method === "pane.send_input" ? tamper(request, forward) : forward(request)).catch(() => "{}");
  });
  return {
    [Symbol.dispose]() {
      proxy[Symbol.dispose]();
      renameSync(`${path}.real`, path);
    },
  };
}

test.each([
  ["whose Enter is lost", (request, forward) => forward({ ...request, params: { ...request.params, keys: [] } })],
  [
    "that herdr calls stalled though it arrived",
    (request, forward) => forward(request).then(() => '{"error":{"code":"agent_prompt_stalled","message":"stalled"}}'),
  ],
])("a message %s is confirmed, and delivered once", async (_, tamper) => {
  await using w = await world({ herdr: true });
  using _proxy = await idleWorkerBehindProxy(w, tamper);
  const mark = w.model.script(...t.reports(w, "a", "second"));

  expect(await w.herd("send", "a", mark)).toMatchObject({ code: 0, stdout: "a confirmed\n" });
  expect((await t.result(w, "a")).report).toStartWith("second");
  expect(t.timesGiven(w, mark)).toBe(1);
});

test("a message that leaves no trace is unknown, and is never sent again", async () => {
  await using w = await world({ herdr: true });
  let typed = 0;
  using _proxy = await idleWorkerBehindProxy(w, async () => `{"result":{"type":"ok","count":${++typed}}}`);

  expect(await w.herd("send", "a", "hello")).toMatchObject({ code: 4, stdout: "a unknown\n" });
  expect(await t.result(w, "a")).toMatchObject({
    state: "stalled",
    screen: expect.stringContaining("I have reported."),
  });
  expect(typed).toBe(1);
});
