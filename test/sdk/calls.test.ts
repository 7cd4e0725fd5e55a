import { expect, test } from "bun:test";
import { join } from "node:path";
import { until, world } from "../support/world.ts";
import { flow, put, untilFile, writeFlow } from "./flow.ts";

test("scopes nest, and stay right under Promise.all", async () => {
  await using w = await world();
  const names = await flow(
    w,
    `const branch = (name, ms) => herd.scope(name, async () => {
      await Bun.sleep(ms);
      const inner = await herd.scope("in", () => sh("w", "true"));
      const [outer, absolute] = [await sh("w", "true"), await sh("/top-" + name, "true")];
      return [inner.name, outer.name, absolute.name, herd.context().scope, (await herd.wait()).length];
    });
    out([...(await Promise.all([branch("a", 20), branch("b", 0)])), herd.context().scope]);`,
  );
  expect(names).toEqual([["a/in/w", "a/w", "top-a", "a", 3], ["b/in/w", "b/w", "top-b", "b", 3], ""]);
});

test("a wait gives results in the order of the spawns, failures too, and none of an earlier run's", async () => {
  await using w = await world();
  await flow(w, `await sh("f/old", "echo stale"); out(await herd.wait("f/*"));`);
  expect(await flow(w, `out((await thrown(herd.wait("f/*"))).code)`)).toBe("not_found");
  const results = await flow(
    w,
    `sh("f/a", "${untilFile("b-done")}; echo a"); sh("f/b", "echo b; touch b-done; exit 3");
    out((await herd.wait("f/*")).map(({ name, state, report }) => [name, state, report.trim()]));`,
  );
  expect(results).toEqual([
    ["f/a", "done", "a"],
    ["f/b", "failed", "b"],
  ]);
});

test("a bare wait with any gives each result once", async () => {
  await using w = await world();
  const rounds = await flow(
    w,
    `await sh("slow", "${untilFile("go")}"); await sh("quick", "true");
    const next = async () => (await herd.wait(undefined, { any: true })).map(({ name }) => name);
    const first = await next();
    await Bun.write("go", "");
    out([first, await next(), await next()]);`,
  );
  expect(rounds).toEqual([["quick"], ["slow"], []]);
});

test("a handle sends, reads, and kills; events and ls see it all", async () => {
  await using w = await world();
  const seen = await flow(
    w,
    `const events = herd.events({ pattern: "w" });
    const h = await sh("w", "echo one");
    const first = await h.wait();
    await h.send('echo "$HERD_DATA_DIR"');
    const second = await (await herd.get("w")).wait();
    const logs = await h.logs();
    const open = (await herd.ls()).map(({ id }) => id === h.id);
    await h.kill();
    const names = [];
    for await (const { event } of events) if (names.push(event) && event === "closed") break;
    const removed = await herd.rm(h);
    out({ first: first.report, second: second.report.trim() === h.dataDir, logs: logs[0].text.trim() === h.dataDir, open,
      names: names.filter((name) => /spawned|done|closed/.test(name)), removed: removed.length, left: await herd.ls("**", { all: true }) });`,
  );
  expect(seen).toEqual({
    ...{ first: "one\n", second: true, logs: true, open: [true] },
    ...{ names: ["spawned", "done", "done", "closed"], removed: 1, left: [] },
  });
});

test("errors carry the commands' codes, and a wait that times out or is aborted leaves the worker going", async () => {
  await using w = await world();
  const seen = await flow(
    w,
    `const h = await sh("w", "${untilFile("go")}");
    const late = await thrown(h.wait({ timeout: "30ms" }));
    const errors = await Promise.all([
      sh("w", "true"), sh("Bad Name", "true"), herd.spawn({ task: "x" }), herd.wait("nobody"), herd.get("a/*"),
      h.wait({ timeout: "soon" }), h.wait({ onAttention: "ignore" }), herd.ask("x", { schema: {} }),
    ].map(thrown));
    const aborted = await thrown(h.wait({ signal: AbortSignal.timeout(30) }));
    await Bun.write("go", "");
    out([late instanceof HerdError, late.exitCode, late.workers[0].name, errors.map((e) => e.code), aborted.name, (await h.wait()).state]);`,
  );
  const codes = ["conflict", "usage", "usage", "not_found", "usage", "usage", "usage", "usage"];
  expect(seen).toEqual([true, 3, "w", codes, "TimeoutError", "done"]);
});

test("a misspelt or misplaced option is refused, and starts nothing", async () => {
  await using w = await world();
  const errors = await flow(
    w,
    `const errors = await Promise.all([
      sh("w", "true", { worktre: true }), herd.merge([], { dry_run: true }), herd.ask("x", { scheme: {} }),
      herd.wait([], { timeOut: 1 }), herd.scope("s", () => {}, { kill: true }), herd.loop.create({ cron: "@daily" }),
      herd.spawn("w", "task"), herd.wait({ timeout: 1 }), herd.kill(), herd.get(),
    ].map(thrown));
    out(errors.map(({ code, hint }) => code + ": " + hint));`,
  );
  expect(errors).toEqual(Array(10).fill(expect.stringMatching(/^usage: /)));
  expect(errors[0]).toContain("Did you mean worktree?");
  expect(await w.json("ls", "--all")).toEqual([]);
});

test("killOnThrow stops the scope's workers, also those still being spawned, and no others", async () => {
  await using w = await world();
  const seen = await flow(
    w,
    `await sh("s/outside", "sleep 600");
    let straggler;
    const error = await thrown(herd.scope("s", async () => {
      straggler = thrown(Bun.sleep(50).then(() => sh("late", "sleep 600")));
      await Promise.all([sh("a", "sleep 600"), herd.scope("in", () => sh("/b", "sleep 600")), Promise.reject(new Error("boom"))]);
    }, { killOnThrow: true }));
    await straggler;
    out([error.message, Object.fromEntries((await herd.ls(undefined, { all: true })).map((v) => [v.name, v.reason]))]);`,
  );
  expect(seen).toEqual(["boom", { "s/outside": null, "s/a": "killed", b: "killed" }]);
});

test("whoever ran a workflow gets none of its results while it runs, and what it left unread afterwards", async () => {
  await using w = await world();
  writeFlow(
    w,
    `await (await sh("read", "true")).wait(); await sh("left", "echo for you");
    while (!(await Bun.file("go").exists())) await Bun.sleep(20);`,
  );
  const run = w.start(["herd", "run", "flow.ts"]);
  await until(async () => (await w.json("ls", "left"))[0].state === "done");
  expect(await w.json("wait")).toEqual([]);
  expect(await w.json("wait", "left")).toMatchObject([{ unread: true }]);
  put(w, "go");
  expect((await run.result).code).toBe(0);
  expect(await w.json("wait")).toMatchObject([{ name: "left", report: "for you\n" }]);
  expect(await w.json("wait")).toEqual([]);
});

test("a worker that runs a workflow gives up its slot while it waits", async () => {
  await using w = await world({ config: "cap = 1" });
  writeFlow(w, `const r = await (await sh("child", "echo hi")).wait(); out([r.name, herd.context().worker.name]);`);
  const [parent] = await w.json("spawn", "-k", "shell", "--wait", "parent", ".", "herd run flow.ts");
  expect(JSON.parse(parent.report)).toEqual(["parent/child", "parent"]);
});

test("a Bun program imports the same SDK from source", async () => {
  await using w = await world();
  put(
    w,
    "main.ts",
    `import { herd } from ${JSON.stringify(join(import.meta.dir, "../../cmd/lib/index.ts"))};
    const worker = await herd.spawn({ name: "w", kind: "shell", task: "echo " + herd.context().args[0] });
    console.log((await worker.wait()).report.trim());`,
  );
  expect(await w.run(["bun", "main.ts", "hello"])).toEqual({ code: 0, stdout: "hello\n", stderr: "" });
});
