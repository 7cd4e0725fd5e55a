import { expect, test } from "bun:test";
import { resolve } from "node:path";
import { REPORTS_DONE, team } from "./team.ts";

test("a workflow dispatches until its signal aborts", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const id = t.add("From a workflow");
  t.file(
    "flow.ts",
    `import { dispatch, loadDispatchConfig } from "herd-toolkit";
    const stopping = new AbortController();
    process.on("SIGTERM", () => stopping.abort());
    const config = await loadDispatchConfig("workestrator.yaml");
    console.log(JSON.stringify(await dispatch(config, { signal: stopping.signal })));`,
  );
  const flow = t.w.start(["herd", "run", "flow.ts"]);
  await t.sees("intent_completed", id);

  flow.kill("SIGTERM");

  expect(await flow.result).toEqual({ code: 0, stdout: '{"completed":1,"failed":0,"inFlight":0}\n', stderr: "" });
  expect(t.events().at(-1).event).toBe("daemon_stopping");
});

test("another source of work takes pearscarf's place", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  t.file(
    "flow.ts",
    `import { dispatch, loadDispatchConfig } from "herd-toolkit";
    let item = { id: "T-1", body: "Fix it", status: "todo", setBy: "", parent: null, coordinator: false, owner: "dev",
      ownerRole: null, dependsOn: [], runtime: "claude", runtimeConfig: {} };
    const source = {
      list: async ({ status }) => (status === item.status ? [item] : []),
      get: async () => item,
      setStatus: async (_, status, setBy) => void (item = { ...item, status, setBy }),
      servers: {},
      briefing: () => "",
      close: async () => console.log(item.status),
    };
    await dispatch(await loadDispatchConfig(), { source, once: true });`,
  );

  expect(await t.w.herd("run", "flow.ts")).toMatchObject({ code: 0, stdout: "done\n" });
  expect(t.server.calls).toEqual([]);
});

test("the MCP SDK is loaded only when dispatch runs", async () => {
  await using t = await team();
  t.file(
    "loads.ts",
    `import { dispatch, loadDispatchConfig } from ${JSON.stringify(resolve(import.meta.dir, "../../cmd/lib/index.ts"))};
    const loaded = () => Object.keys(require.cache).some((path) => path.includes("@modelcontextprotocol"));
    const config = await loadDispatchConfig();
    const before = loaded();
    await dispatch(config, { once: true });
    console.log(before, loaded());`,
  );

  expect((await t.w.run(["bun", "loads.ts"])).stdout).toBe("false true\n");
});
