import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { closes, contents, pidsOf } from "../e2e/workers.ts";
import { fail, gate, say, until, write } from "../support/world.ts";
import { FAST_POLL, nameOf, REPORTS_DONE, team } from "./team.ts";

const TWO_ATTEMPTS = { orchestrator: { max_attempts: 2 } };

test("a crash is tried again, then given up with its reason in pearscarf, until a person sets it to todo", async () => {
  const claude = `[ -e "$HOME/mended" ] || { echo 'out of memory' >&2; exit 3; }; ${REPORTS_DONE}`;
  await using t = await team({ claude, settings: TWO_ATTEMPTS });
  const id = t.add("Crash");

  expect((await t.once()).code).toBe(5);
  expect(t.story(id)).toEqual(["intent_dispatched", "intent_retrying", "intent_failed"]);
  expect(t.server.row(id).status).toBe("in_progress");
  expect(t.server.row(id).set_by).toMatch(/gave up: 2 attempts failed.*out of memory/);

  t.file("../mended", "");
  expect((await t.once()).stderr).toContain("Set it to todo to try again.");
  expect(t.story(id)).toHaveLength(3);
  t.server.set(id, "todo");
  expect((await t.once()).code).toBe(0);
  expect(t.server.row(id).status).toBe("done");
});

test("an API failure is tried again, and the turn limit is not", async () => {
  await using t = await team({ settings: { agent: { max_turns: 2 } } });
  const expired = t.scripted(() => [fail(401), say("STATUS: done")]);
  const endless = t.scripted(() => [write("a", "1"), write("b", "2"), write("c", "3")]);
  // The scripted model repeats a failure for as long as the conversation is the same.
  t.server.meddle(({ tool, args }, proceed) => {
    if (tool === "get_intent" && args.id === expired.id && t.w.model.requests(expired.mark).length > 0) {
      t.server.row(expired.id).body = `Again ${expired.mark}`;
    }
    return proceed();
  });

  await t.once();

  expect(t.story(expired.id)).toEqual(["intent_dispatched", "intent_retrying", "intent_completed"]);
  expect(t.w.model.requests(expired.mark).at(-1)?.system).toContain("An earlier attempt at this task was cut short.");
  expect(t.story(endless.id)).toEqual(["intent_dispatched", "intent_failed"]);
  expect(t.server.row(endless.id).set_by).toContain("gave up: Reached maximum number of turns");
});

test("without Claude nothing is claimed, and with a broken one claiming stops after three intents", async () => {
  await using t = await team({
    claude: "exit 1",
    settings: { orchestrator: { max_attempts: 1, max_concurrent_agents: 1 } },
  });
  const ids = ["a", "b", "c", "d"].map((body) => t.add(body));
  rmSync(join(t.w.bin, "claude"));

  const missing = await t.w.run(["herd", "dispatch", "--once"], { env: { PATH: t.w.bin } });
  expect(missing).toMatchObject({ code: 8, stderr: expect.stringContaining("claude") });
  expect(t.server.calls).toEqual([]);

  expect((await t.once()).stderr).toContain("3 intents in a row were given up");
  expect(ids.map((id) => t.server.row(id).status)).toEqual(["in_progress", "in_progress", "in_progress", "todo"]);
});

test("an intent that cannot run here is never claimed, and is logged once", async () => {
  await using t = await team({ settings: FAST_POLL });
  t.file("outside/prompt.md", "Not a role.");
  const left = {
    "no owner and no owner_role": t.add("x", { owner_role: null }),
    "no role alice or legal": t.add("x", { owner: "alice", owner_role: "legal" }),
    "no role ../outside": t.add("x", { owner_role: "../outside" }),
    [`no role ${t.w.repo}/outside`]: t.add("x", { owner_role: `${t.w.repo}/outside` }),
    "for the runtime codex": t.add("x", { runtime: "codex" }),
    "max_duration_seconds is not a number": t.add("x", { runtime_config: { max_duration_seconds: "soon" } }),
  };
  const dispatcher = t.start();
  await t.polled();
  await t.polled();
  dispatcher.kill();
  const lines = (await dispatcher.result).stderr.split("\n");

  for (const [why, id] of Object.entries(left)) {
    expect(lines.filter((line) => line.includes(id))).toEqual([expect.stringContaining(why)]);
    expect(t.server.writes(id)).toEqual([]);
  }
});

test.each(["SIGTERM", "SIGINT", "SIGKILL"] as const)(
  "workers outlive %s, and the next dispatcher takes them up",
  async (signal) => {
    const claude = `echo run >> runs; until [ -e go ]; do sleep 0.05; done; ${REPORTS_DONE}`;
    await using t = await team({ claude });
    const [early, late] = [t.add("Ends meanwhile"), t.add("Ends later")];
    const runs = (id: string) => contents(join(t.w.repo, ".workestrator/workspaces", id, "runs"));
    const first = t.start();
    await until(() => runs(early) && runs(late));

    first.kill(signal);
    expect((await first.result).code).toBe(signal === "SIGKILL" ? 137 : 0);
    expect(t.events("daemon_stopping")).toMatchObject(signal === "SIGKILL" ? [] : [{ in_flight: 2 }]);
    t.file(`.workestrator/workspaces/${early}/go`, "");
    await closes(t.w, nameOf(early));
    const second = t.start("--once");
    await t.sees("intent_completed", early);
    t.file(`.workestrator/workspaces/${late}/go`, "");

    expect((await second.result).code).toBe(0);
    for (const id of [early, late]) {
      expect([runs(id), ...t.story(id)]).toEqual(["run\n", "intent_dispatched", "intent_completed"]);
    }
  },
);

test("a dispatcher killed in the middle of a claim starts that intent next time", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const id = t.add("Claimed");
  const first = t.start();
  t.server.meddle(async ({ tool }, proceed) => {
    if (tool === "set_intent_status") first.kill("SIGKILL");
    return proceed();
  });
  await first.result;
  t.server.meddle(null);

  await t.once();

  expect(t.server.writes(id)).toEqual(["in_progress by herd", "done by herd"]);
});

test("the oldest goes first, from behind 2,000 that wait, and a poll makes a handful of requests", async () => {
  await using t = await team({ claude: REPORTS_DONE, settings: { orchestrator: { max_concurrent_agents: 1 } } });
  const [oldest, next, human] = [t.add("Oldest"), t.add("Next"), t.add("Sign", { owner_role: "legal" })];
  for (let n = 0, last = human; n < 2000; n++) last = t.add(`Waits ${n}`, { depends_on: [oldest, last] });

  await t.once();
  const order = t.events().flatMap(({ event, intent_id }) => (intent_id ? `${event} ${intent_id}` : []));
  expect(order).toEqual([oldest, next].flatMap((id) => [`intent_dispatched ${id}`, `intent_completed ${id}`]));

  t.server.calls.length = 0;
  await t.once();
  expect(t.server.calls.map(({ args }) => args.status)).toEqual(["todo", "in_progress", "cancelled"]);
});

test("a cancelled dependency is named, and the coordinator of what it blocks is woken", async () => {
  await using t = await team({ claude: REPORTS_DONE });
  const lead = t.add("Lead", { intent_type: "coordinator" });
  const dropped = t.add("Dropped", { parent_record_id: lead });
  const blocked = t.add("Blocked", { parent_record_id: lead, depends_on: [dropped] });
  t.add("Behind it", { parent_record_id: lead, depends_on: [blocked] });
  t.server.set(lead, "in_progress", "workestrator");
  t.server.set(dropped, "cancelled");

  const { stderr } = await t.once();

  expect(stderr).toContain(`${blocked} is left alone. It depends on ${dropped}, which is cancelled.`);
  expect(t.story(lead)).toEqual(["coordinator_woken", "coordinator_paused"]);
});

test("the dispatcher outlasts a server that is down", async () => {
  await using t = await team({ claude: REPORTS_DONE, settings: FAST_POLL });
  const dispatcher = t.start();
  await t.polled();
  t.server.stop();
  await until(() => dispatcher.output.stderr.includes("cannot be reached"));
  const id = t.add("Added meanwhile");

  await t.server.restart();

  await t.sees("intent_completed", id);
  expect(dispatcher.output.stderr).toContain("working again");
});

test("a database failure is not an empty queue, and does not let done be overwritten", async () => {
  await using t = await team({ settings: { orchestrator: { poll_interval_seconds: 0.1, max_attempts: 1 } } });
  const down = () => t.server.meddle(() => Promise.reject(new Error("database is down")));
  const ending = gate();
  const { id } = t.scripted((id) => [t.sets(id, "done"), ending.before(fail(401))]);
  down();
  expect(await t.once()).toMatchObject({ code: 8, stderr: expect.stringContaining("database is down") });
  t.server.meddle(null);

  const dispatcher = t.start();
  await ending.reached;
  down();
  ending.open();
  await closes(t.w, nameOf(id));
  await until(() => dispatcher.output.stderr.includes("database is down"));
  expect(t.story(id)).toEqual(["intent_dispatched"]);
  t.server.meddle(null);

  expect(await t.sees("intent_completed", id)).toMatchObject({ final_status: "done" });
  expect(t.server.writes(id)).toEqual(["in_progress by herd", `done by ${nameOf(id)}`]);
});

test("a hung agent times out with its children, and a workspace that cannot be made fails its intent", async () => {
  await using t = await team({ claude: `sh -c 'sleep 600; : '"$HOME/grandchild" & wait`, settings: TWO_ATTEMPTS });
  const hung = t.add("Hang", { runtime_config: { max_duration_seconds: 0.3 } });
  const homeless = t.add("No room");
  t.file(`.workestrator/workspaces/${homeless}`, "a file");

  await t.once();

  for (const id of [hung, homeless]) {
    expect(t.story(id)).toEqual(["intent_dispatched", "intent_retrying", "intent_failed"]);
  }
  expect(t.events("intent_failed", hung)[0].error).toContain("ran past its limit");
  expect(t.events("intent_failed", homeless)[0].error).toContain("could not be started");
  await until(async () => (await pidsOf(`${t.w.home}/grandchild`)).length === 0);
});

test("a long role, a long body, a long line of output and a noisy stderr do no harm", async () => {
  await using t = await team({ claude: `head -c 300000 /dev/zero >&2; exec "$HOME/bin/claude" "$@"` });
  t.file("roles/dev/prompt.md", `${"role ".repeat(30_000)}ROLE-END`);
  const { id, mark } = t.scripted(() => [say(`${"word ".repeat(20_000)}\nSTATUS: done`)]);
  t.server.row(id).body += `\n${"body ".repeat(30_000)}BODY-END`;

  expect((await t.once()).code).toBe(0);

  const [request] = t.w.model.requests(mark);
  expect([request.system.includes("ROLE-END"), request.texts.join().includes("BODY-END")]).toEqual([true, true]);
  expect(t.events("agent_text", id)[0].text).toBe(`${"word ".repeat(48)}…`);
});
