import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { reaches, view } from "../e2e/workers.ts";
import { say } from "../support/world.ts";
import { FAST_POLL, nameOf, REPORTS_DONE, team } from "./team.ts";

const RIVAL = "herd-dispatch:rival";

test("a second dispatcher on the same config is refused, by any path to it", async () => {
  await using t = await team();
  symlinkSync("workestrator.yaml", join(t.w.repo, "link.yaml"));
  t.start();
  await t.sees("daemon_started");

  expect(await t.once("-c", "link.yaml")).toMatchObject({ code: 7, stderr: expect.stringContaining("already") });
  expect(t.events()).toHaveLength(1);
});

test("of two dispatchers that claim one intent, the earlier gives way, before or after it starts", async () => {
  await using t = await team({ claude: "sleep 600", settings: FAST_POLL });
  const [atOnce, later] = [t.add("Lost at once"), t.add("Lost later")];
  t.server.meddle(({ tool, args }, proceed) => {
    const reply = proceed();
    if (tool === "set_intent_status" && args.id === atOnce) t.server.set(atOnce, "in_progress", RIVAL);
    return reply;
  });
  t.start();
  await t.sees("intent_dispatched", later);

  t.server.set(later, "in_progress", RIVAL);

  expect((await t.sees("intent_failed", later)).error).toContain("Another dispatcher");
  expect((await view(t.w, nameOf(later))).open).toBe(false);
  expect(t.story(atOnce)).toEqual([]);
  expect([atOnce, later].map((id) => t.server.row(id).set_by)).toEqual([RIVAL, RIVAL]);
});

test("a claim that is refused starts nothing, and holds up no other intent", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const [refused, other] = [t.add("Refused"), t.add("Other")];
  t.server.meddle(({ tool, args }, proceed) =>
    tool === "set_intent_status" && args.id === refused ? { error: "INVALID_INTENT", message: "no" } : proceed(),
  );

  expect(await t.once()).toMatchObject({ code: 8, stderr: expect.stringContaining("INVALID_INTENT: no") });

  expect(t.story(refused)).toEqual([]);
  expect(t.story(other)).toEqual(["intent_dispatched", "intent_completed"]);
});

test("an intent that is closed between the list and the claim stays closed", async () => {
  await using t = await team();
  const [cancelled, done] = [t.add("One"), t.add("Two")];
  t.server.meddle((_, proceed) => {
    const reply = proceed();
    t.server.set(cancelled, "cancelled");
    t.server.set(done, "done");
    return reply;
  });

  expect((await t.once()).code).toBe(0);

  expect([...t.server.writes(cancelled), ...t.server.writes(done)]).toEqual([]);
});

test("an agent that puts its intent back to todo is not run without limit", async () => {
  await using t = await team({ settings: { orchestrator: { max_attempts: 2 } } });
  const { id } = t.scripted((id) => [1, 2].flatMap(() => [t.sets(id, "todo"), say("STATUS: done")]));

  await t.once();

  expect(t.story(id)).toEqual(["intent_dispatched", "intent_retrying", "intent_failed"]);
  expect(t.server.row(id).set_by).toContain("gave up: 2 attempts failed. It was put back to todo.");
});

test("a worker that a person kills is not started again", async () => {
  await using t = await team({ claude: `echo '{"type":"system","subtype":"init"}'; sleep 600` });
  const id = t.add("Unwanted");
  const dispatcher = t.start("--once");
  await reaches(t.w, nameOf(id), "working");

  await t.w.herd("kill", nameOf(id));

  expect((await dispatcher.result).code).toBe(5);
  expect(t.story(id)).toEqual(["intent_dispatched", "intent_failed"]);
});

test("a coordinator's rest outlasts a restart, and all of its children count", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const [idle, busy, rivals] = ["Idle", "Busy", "Rival's"].map((body) => t.add(body, { intent_type: "coordinator" }));
  t.server.set(busy, "in_progress");
  t.server.set(rivals, "in_progress", RIVAL);
  t.add("The oldest child", { parent_record_id: busy, owner_role: "legal" });
  for (let n = 0; n < 60; n++) t.server.set(t.add("Child", { parent_record_id: busy }), "done");

  await t.once();
  await t.once();

  expect([idle, busy, rivals].map(t.story)).toEqual([["intent_dispatched", "coordinator_paused"], [], []]);
});

test("a coordinator that gets nowhere is given up", async () => {
  const orchestrator = { coordinator_wake_debounce_seconds: 0, max_attempts: 2 };
  await using t = await team({ claude: REPORTS_DONE, settings: { orchestrator } });
  const id = t.add("Dither", { intent_type: "coordinator" });

  await t.once();

  expect(t.events("coordinator_woken")).toHaveLength(2);
  expect(t.story(id).at(-1)).toBe("intent_failed");
  expect(t.server.row(id).set_by).toContain("gave up: It was woken 2 times");
});

test("an intent's id cannot lead out of the workspace folder", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const row = t.server.row(t.add("Climb"));
  t.server.intents.rows.clear();
  t.server.intents.rows.set("..", { ...row, intent_id: ".." });

  await t.once();

  expect(await t.w.json("ls", "--all")).toMatchObject([{ cwd: join(t.w.repo, ".workestrator/workspaces/_.") }]);
});

test("a dry run says what would run and why the rest would not, and changes nothing", async () => {
  await using t = await team({ settings: { orchestrator: { max_concurrent_agents: 2 } } });
  t.file("roles/hex/prompt.md", "You are hex.");
  t.file("roles/gtm/prospecting/prompt.md", "You prospect.");
  const first = t.add("By owner \x1b[31m\nmore", { owner: "hex" });
  t.add("By role", { owner: "alice", owner_role: "gtm/prospecting" });
  t.add("No slot");
  t.add("After", { depends_on: [first] });
  t.add("Elsewhere", { runtime: "codex" });

  expect((await t.w.json("dispatch", "--dry-run")).map(({ action, detail }) => `${action}: ${detail}`)).toEqual([
    "start: Its role is hex.",
    "start: Its role is gtm/prospecting.",
    "wait: It waits for a free slot.",
    `wait: It waits for ${first}.`,
    "leave: It is for the runtime codex.",
  ]);
  const { stdout } = await t.w.herd("dispatch", "--dry-run");
  expect(stdout).toMatch(new RegExp(`${first} +start +By owner`));
  expect(stdout).not.toContain("\x1b");
  expect(new Set(t.server.calls.map(({ tool }) => tool))).toEqual(new Set(["query_intents"]));
  expect(t.events()).toEqual([]);
});
