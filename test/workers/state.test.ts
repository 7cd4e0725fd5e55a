import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { hasEnded, next } from "../../cmd/lib/workers/state.ts";

const ID = 7;
const request = (id) => ({ id, type: "permission", tool: "Bash", summary: id, detail: null, options: [] });

const newTask = ({ ready, check }) => ({
  ...{ id: ID, state: "queued", reason: null, detail: null, stage: "unsent", delivered: false, steer: false, ready },
  ...{ requests: [], screen: null, news: 0, seen: 0, reminded: false, retries: 0, startedAt: null, endedAt: null },
  check: check ? { command: "test", attempts: 0, limit: 2, passed: null, output: null } : null,
});

const of = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields }, { noNullPrototype: true });
const detail = fc.constant("why");
const signal = fc.oneof(
  ...["ready", "admitted", "admitted", "message", "sent", "sent", "sent", "reminded"].map((type) => of(type)),
  ...["retrying", "waiting", "stalled"].map((type) => of(type, { detail })),
  of("turn", { prompted: fc.boolean() }),
  of("requests", { requests: fc.subarray([request("a"), request("b")]), screen: fc.constant(null) }),
  ...Array(3).fill(
    of("report", { taskId: fc.constantFrom(ID, ID, ID - 1), status: fc.constantFrom("done", "failed", "question") }),
  ),
  of("checked", { passed: fc.boolean(), output: fc.constant(""), final: fc.boolean() }),
  of("ended", { reason: fc.constantFrom("exited", "killed", "lost", "timeout", "dependency"), detail }),
);

/** Checks `holds` at each step of random lives of a task. */
function always(holds) {
  const lives = fc.property(
    fc.record({ ready: fc.boolean(), check: fc.boolean() }),
    fc.array(signal, { maxLength: 40, size: "max" }),
    (start, signals) => {
      let task = newTask(start);
      for (const [now, each] of signals.entries()) {
        const after = next(task, each, now + 1);
        holds(task, each, after);
        task = after;
      }
    },
  );
  fc.assert(lives, { seed: 20_270_102, numRuns: 1500 });
}

test("a task ends at most once", () => {
  always((before, _, after) => {
    const outcome = ({ state, reason, endedAt, check }) => ({ state, reason, endedAt, check });
    const asks = after.requests.some(({ id }) => !before.requests.some((open) => open.id === id));
    if (hasEnded(before)) expect([outcome(after), after.news]).toEqual([outcome(before), before.news + Number(asks)]);
    else if (hasEnded(after))
      expect([after.news, after.reason === null]).toEqual([before.news + 1, after.state === "done"]);
  });
});

test("only its own report, given after its newest message, or the check of that report, makes a task done", () => {
  const ways = new Set();
  always((before, each, after) => {
    if (each.type === "report" && (each.taskId !== ID || before.stage === "unsent")) expect(after).toBe(before);
    if (after.stage === "checking" && before.stage !== "checking")
      expect(each).toMatchObject({ type: "report", status: "done" });
    if (after.state !== "done" || before.state === "done") return;
    ways.add(each.type);
    expect(before.delivered).toBe(true);
    if (before.check) expect([each.type, each.passed, before.stage]).toEqual(["checked", true, "checking"]);
    else expect(each).toEqual({ type: "report", taskId: ID, status: "done" });
  });
  expect([...ways].sort()).toEqual(["checked", "report"]);
});

test("from every state a kill ends the task, and an agent that does its part finishes it", () => {
  const seen = new Set();
  const onwards = [
    { type: "requests", requests: [], screen: null },
    ...["message", "ready", "admitted", "sent"].map((type) => ({ type })),
    { type: "report", taskId: ID, status: "done" },
    { type: "checked", passed: true, output: "" },
  ];
  always((_, __, task) => {
    seen.add(task.state);
    if (hasEnded(task)) return;
    expect(next(task, { type: "ended", reason: "killed", detail: "" }, 0).state).toBe("failed");
    expect(onwards.reduce((now, each) => next(now, each, 0), task).state).toBe("done");
  });
  expect(seen.size).toBe(8);
});

test("a task is blocked exactly while it runs with a request open, and each new request is news", () => {
  always((before, _, after) => {
    if (["starting", "working", "blocked"].includes(after.state))
      expect(after.state === "blocked").toBe(after.requests.length > 0);
    if (after.state === "blocked" && after.requests.length > before.requests.length)
      expect(after.news).toBeGreaterThan(after.seen);
  });
});
