import { expect, test } from "bun:test";
import { join } from "node:path";
import { contents, reaches } from "../e2e/workers.ts";
import { bash, gate, say, tool, until, write } from "../support/world.ts";
import { FAST_POLL, nameOf, REPORTS_DONE, team } from "./team.ts";

test.each(["http", "sse"] as const)("over %s, Claude takes a chain of three to its end", async (transport) => {
  await using t = await team({ transport, settings: { agent: { model: "claude-opus-4-5" } } });
  const chain = [];
  for (const _ of [1, 2, 3]) {
    const depends_on = chain.slice(-1).map(({ id }) => id);
    chain.push(t.scripted((id) => [t.sets(id, "done"), ...t.reports(id)], { depends_on, owner: "hex" }));
  }

  const { code, stdout } = await t.once("--json");

  expect([code, JSON.parse(stdout)]).toEqual([0, { completed: 3, failed: 0, inFlight: 0 }]);
  for (const { id } of chain) expect(t.server.writes(id)).toEqual(["in_progress by herd", `done by ${nameOf(id)}`]);
  const about = (intent_id: string) => ({ intent_id, role: "dev", owner: "hex", title: "Do the job" });
  expect(t.events().flatMap(({ ts, ...rest }) => (rest.event.startsWith("agent_") ? [] : rest))).toEqual([
    { event: "daemon_started", poll_interval_seconds: 30, max_concurrent_agents: 4 },
    ...chain.flatMap(({ id }) => [
      { event: "intent_dispatched", ...about(id) },
      { event: "intent_completed", ...about(id), final_status: "done" },
    ]),
    { event: "daemon_stopping", in_flight: 0 },
  ]);
  const [{ id, mark }] = chain;
  expect(t.events("agent_text", id)).toMatchObject([{ role: "dev", text: "I have reported." }]);
  expect(t.events("agent_tool_use", id)).toMatchObject([
    { tool: "mcp__pearscarf__set_intent_status", summary: expect.stringContaining(`"id":"${id}"`) },
    { tool: "Write", summary: join(t.w.reportDir, `${nameOf(id)}.md`) },
  ]);
  expect(contents(t.eventLog)).toMatch(/^\{"ts":"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z","event":"daemon_started",/);
  const [request] = t.w.model.requests(mark);
  expect(request.model).toBe("claude-opus-4-5");
  expect(request.system).toContain(`You are the developer.\n\n\n---\n\nYour task is the pearscarf intent ${id}.`);
});

test("a worker asks for approval, shows in ls and logs, and leaves the key nowhere public", async () => {
  await using t = await team({ transport: "stateless" });
  const looking = "env > env.txt; ps -A -ww -o args= > ps.txt";
  const { id } = t.scripted((id) => [bash(looking), write("note.txt", "hello"), ...t.reports(id)]);
  t.server.row(id).body = `Rotate ${t.server.key} 🐑\n${t.server.row(id).body}`;
  const dispatcher = t.start("--once", "--log-level", "DEBUG");

  const worker = await reaches(t.w, nameOf(id), "blocked");
  await until(() => dispatcher.output.stderr.includes(`herd answer ${nameOf(id)} allow`));
  expect((await t.w.herd("answer", nameOf(id), "allow", "--expect", looking)).code).toBe(0);
  const { code, stderr } = await dispatcher.result;

  expect(code).toBe(0);
  expect(worker.cwd).toBe(join(t.w.repo, ".workestrator/workspaces", id));
  expect(contents(join(worker.cwd, "note.txt"))).toBe("hello");
  expect(contents(join(worker.cwd, "ps.txt"))).toContain("--max-turns=50");
  expect(contents(join(worker.cwd, "env.txt"))).toContain(`HERD_NAME=${nameOf(id)}`);
  expect(contents(t.eventLog)).toContain(String.raw`"title":"Rotate [key] \ud83d\udc11"`);
  expect((await t.w.herd("logs", nameOf(id))).stdout).toContain("note.txt");
  expect(stderr).not.toContain(t.server.key);
  expect(await t.w.run(["grep", "-rlF", t.server.key, t.w.home])).toMatchObject({ code: 1, stdout: "" });
});

test("the intent's status decides, and the report only if the agent left it open", async () => {
  await using t = await team();
  const forgot = t.scripted((id) => t.reports(id)).id;
  const failed = t.scripted((id) => t.reports(id, "failed", "No such repo.")).id;
  const closed = t.scripted((id) => [t.sets(id, "done"), ...t.reports(id, "failed")]).id;

  expect((await t.once()).code).toBe(5);

  expect(t.server.writes(forgot)).toEqual(["in_progress by herd", "done by herd"]);
  expect(t.server.row(failed)).toMatchObject({ status: "cancelled", set_by: expect.stringContaining("No such repo.") });
  expect(t.events("intent_failed")).toMatchObject([{ intent_id: failed, error: expect.stringContaining("No such") }]);
  expect(t.server.writes(closed)).toEqual(["in_progress by herd", `done by ${nameOf(closed)}`]);
});

test("a coordinator pauses, and is woken at once when its child has finished", async () => {
  await using t = await team();
  t.file("roles/lead/soul.md", "Soul.");
  t.file("roles/lead/skills.md", "Skills.");
  t.file("roles/_coordinator.md", "Coordinate.");
  const child = t.w.model.script(say("STATUS: done"));
  const { id, mark } = t.scripted(
    (id) => [
      tool("mcp__pearscarf__submit_intent", { body: child, parent_record_id: id, owner_role: "dev" }),
      say("STATUS: done"),
      t.sets(id, "done"),
      say("STATUS: done"),
    ],
    { intent_type: "coordinator", owner_role: "lead" },
  );

  expect((await t.once()).code).toBe(0);

  expect(t.story(id)).toEqual(["intent_dispatched", "coordinator_paused", "coordinator_woken", "intent_completed"]);
  expect(t.server.intents.childrenOf(id)).toMatchObject([{ status: "done" }]);
  const { system } = t.w.model.requests(mark)[0];
  expect(system).toContain("Coordinate.\n\n---\n\nSoul.\n\n---\n\nSkills.");
  expect(system).toContain("leave your own status as it is");
});

test("a worker with a question frees its slot, and goes on when it is answered", async () => {
  await using t = await team({ settings: { orchestrator: { max_concurrent_agents: 1 } } });
  const asking = t.scripted(() => [say("Which branch?\nSTATUS: question"), say("STATUS: done")]).id;
  const next = t.scripted(() => [say("STATUS: done")]).id;
  t.start();

  await t.sees("intent_completed", next);
  expect(t.server.row(asking).status).toBe("in_progress");
  await t.w.herd("send", nameOf(asking), "main");

  expect(await t.sees("intent_completed", asking)).toMatchObject({ final_status: "done" });
});

test("cancelling an intent stops its worker", async () => {
  await using t = await team({ settings: FAST_POLL });
  const thinking = gate();
  const { id } = t.scripted((id) => [thinking.before(t.sets(id, "done"))]);
  t.start();
  await thinking.reached;

  t.server.set(id, "cancelled");

  expect(await t.sees("intent_completed", id)).toMatchObject({ final_status: "cancelled" });
  expect(await t.w.json("ls", nameOf(id))).toMatchObject([{ open: false, reason: "killed" }]);
  expect(t.server.writes(id)).toEqual(["in_progress by herd"]);
});

test("with agent.headless off, the worker runs in a herdr tab", async () => {
  await using t = await team({ herdr: true, settings: { agent: { headless: false } } });
  const thinking = gate();
  const { id } = t.scripted((id) => [thinking.before(t.sets(id, "done")), ...t.reports(id)]);
  const dispatcher = t.start("--once");
  await thinking.reached;
  expect((await t.w.json("ls", nameOf(id)))[0].pane).not.toBeNull();
  thinking.open();

  expect((await dispatcher.result).code).toBe(0);
  expect(t.server.writes(id)).toEqual(["in_progress by herd", `done by ${nameOf(id)}`]);
});

test("agent.args replaces the default arguments, and an intent gets only what the config allows", async () => {
  const agent = { args: "--permission-mode plan", allowed_models: ["haiku"], allow: ["Bash(make:*)"] };
  await using t = await team({ settings: { agent }, claude: `echo "$@" > argv; ${REPORTS_DONE}` });
  const modest = t.add("One", { runtime_config: { model: "haiku", max_budget_usd: "2.5" } });
  const greedy = t.add("Two", { runtime_config: { model: "opus", max_duration_seconds: 99_999 } });

  const { stderr } = await t.once();

  const argv = (id: string) => contents(join(t.w.repo, ".workestrator/workspaces", id, "argv"));
  expect(argv(modest)).toMatch(/--max-budget-usd=2.5 .*--permission-mode plan --model=haiku .*Bash\(make:\*\)/);
  expect(argv(modest)).not.toContain("acceptEdits");
  expect(argv(greedy)).toContain("--model=claude-sonnet-4-5");
  expect(stderr).toContain(`${greedy} does not get the model opus`);
  expect(stderr).toContain(`${greedy} does not get 99999s`);
});
