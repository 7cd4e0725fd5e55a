import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until, world } from "../support/world.ts";
import * as t from "./workers.ts";

test("a task past its time limit fails, and its processes end", async () => {
  await using w = await world();
  const sleeper = `sleep 999.${process.pid}`;
  await t.shell(w, "a", `${sleeper} & ${sleeper}`, "--timeout", "1s");
  expect(await t.result(w, "a")).toMatchObject({ state: "failed", reason: "timeout", open: false });
  await until(async () => (await t.pidsOf(sleeper)).length === 0);
});

test("gc closes at once, never, or once the result is read and its tab is out of sight", async () => {
  await using w = await world({ herdr: true, config: 'gc_after = "50ms"' });
  for (const gc of ["immediate", "never"]) await t.shell(w, gc, "true", "--gc", gc);
  for (const name of ["unread", "watched", "read"]) await t.shell(w, name, "true");
  await t.closes(w, "immediate");
  await t.paneOf(w, "watched");
  await w.herd("attach", "watched");
  await w.herd("wait", "never", "watched");
  await w.herd("wait", "read");

  await t.closes(w, "read");
  expect((await w.json("ls")).filter(({ open }) => open).map(({ name }) => name)).toEqual([
    "never",
    "unread",
    "watched",
  ]);
  await w.herd("attach", "never");
  await t.closes(w, "watched");
  await until(async () => (await t.tabLabels(w)).slice(1).join() === "never,unread");
});

test("a long queue does not leave a process behind for every task", async () => {
  await using w = await world({ config: "cap = 2" });
  for (let index = 0; index < 35; index++) await t.shell(w, `w${index}`, "true");
  expect(await w.json("wait")).toHaveLength(35);
  await until(async () => (await w.json("ls")).length <= 25);
});

test("retention forgets old closed workers, but never an unread result or a worker's files", async () => {
  await using w = await world({ config: "retention = 0" });
  await t.shell(w, "unread", "true", "--gc", "immediate");
  await t.shell(w, "old", 'echo mine > "$HERD_DATA_DIR/file"', "--gc", "immediate");
  const { dataDir } = await t.result(w, "old");
  await until(async () => (await t.pidsOf(` keep ${dataDir.split("/").at(-1)} `)).length === 0);
  await t.closes(w, "unread");

  // herd looks once an hour, when a keeper ends.
  using store = new Database(join(w.home, ".local/state/herd/herd.db"));
  store.run("PRAGMA busy_timeout = 5000; DELETE FROM records WHERE space = 'sweep'");
  await t.shell(w, "new", "true", "--gc", "immediate");
  await until(async () => (await w.json("ls", "--all")).map(({ name }) => name).join() === "unread,new");
  expect(existsSync(join(dataDir, "file"))).toBe(true);
});

test("rm refuses a busy worker and an unread result, unless forced", async () => {
  await using w = await world();
  await t.shell(w, "busy", "sleep 999");
  await t.shell(w, "finished", "true");
  await t.reaches(w, "finished", "done");
  expect([(await w.herd("rm", "busy")).code, (await w.herd("rm", "finished")).code]).toEqual([7, 7]);

  const { dataDir } = await t.result(w, "finished");
  expect((await w.herd("rm", "finished")).stdout).toBe("finished removed\n");
  await w.herd("rm", "busy", "--force");
  expect([await w.json("ls", "--all"), existsSync(dataDir)]).toEqual([[], false]);
});
