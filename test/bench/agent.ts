import { mkdirSync, rmSync } from "node:fs";
import * as t from "../e2e/workers.ts";
import { REAL_HERDR } from "../support/herdr/control.ts";
import { signal } from "../support/processes.ts";
import { bash, gate, read, say, until, type World, world } from "../support/world.ts";
import { appearance, median, type Row, race, timed } from "./timing.ts";

// herd beside the bare agent in a terminal, and beside herdr's own commands. The stand-in has no `agent start`.

const ROUNDS = 9;
const PLAIN_ROUNDS = 3;
/** Lets the last measurement's processes finish starting or ending, as they would take a core from the next. */
const QUIET_MS = 400;

const claudeArgs = (w: World) => ["--permission-mode", "acceptEdits", `--allowedTools=Edit(/${w.reportDir}/**)`];

async function bare(w: World, task: string) {
  const terminal = w.terminal(["claude", ...claudeArgs(w), "--", task], { env: { HERDR_ENV: undefined } });
  return async () => {
    signal(terminal.pid, "SIGKILL");
    await terminal.exited;
  };
}

async function plain(w: World, name: string, task: string) {
  const { root_pane } = await w.herdr("tab", "create", "--cwd", w.repo, "--no-focus");
  await until(() =>
    w.herdr("agent", "start", name, "--kind", "claude", "--pane", root_pane.pane_id, "--", ...claudeArgs(w)),
  );
  await w.herdr("agent", "prompt", name, task);
  return () => w.herdr("pane", "close", root_pane.pane_id);
}

async function herd(w: World, name: string, task: string) {
  await t.spawn(w, name, task);
  return () => w.herd("kill", name);
}

const ifReal = (way) => (REAL_HERDR ? (round: number) => (round <= PLAIN_ROUNDS ? way(round) : undefined) : undefined);

function rows(name: string, times, goals: { bare?: number; plain?: number }): Row[] {
  const baselines = [
    { baseline: "bare", baselineMs: times.bare, goal: goals.bare },
    { baseline: "plain herdr", baselineMs: times.plain, goal: goals.plain },
  ].filter(({ baselineMs }) => baselineMs !== undefined);
  return (baselines.length > 0 ? baselines : [{}]).map((baseline) => ({ name, herdMs: times.herd, ...baseline }));
}

async function firstRequest(w: World) {
  const way = (start) => async (round: number) => {
    await Bun.sleep(QUIET_MS);
    const mark = w.model.script(gate().before(say("never")));
    const began = performance.now();
    const stop = await start(`first-${round}`, mark);
    await w.model.seen(mark);
    await stop();
    return w.model.requests(mark)[0].at - began;
  };
  const times = await race(2 * ROUNDS + 1, {
    bare: way((_, task) => bare(w, task)),
    plain: ifReal(way((name, task) => plain(w, name, task))),
    herd: way((name, task) => herd(w, name, task)),
  });
  return rows("spawn to first model request", times, { bare: 1.3 });
}

/** One agent for each way takes round after round: a follow-up, and then its report. */
async function followUps(w: World) {
  const stops = [await herd(w, "talk", w.model.script(...t.reports(w, "talk", "ready")))];
  if (REAL_HERDR) stops.push(await plain(w, "plain", "hello"));
  await w.herd("wait");
  const reportTimes = { herd: [], plain: [] };
  const way = (key: string, name: string, send: string[], wait: string[]) => async () => {
    await Bun.sleep(1500);
    const thinking = gate();
    const [writes, ends] = t.reports(w, name, "again");
    const mark = w.model.script(thinking.before(writes), ends);
    const began = performance.now();
    await w.run([...send, mark]);
    const { at } = await thinking.reached;
    rmSync(t.reportPath(w, name), { force: true });
    // herdr must first notice that the agent works, or its wait would return at once.
    await Bun.sleep(1200);
    const waiter = w.start(wait);
    await Bun.sleep(300);
    const written = appearance(t.reportPath(w, name));
    thinking.open();
    await waiter.exited;
    reportTimes[key].push(performance.now() - (await written));
    return at - began;
  };
  const times = await race(ROUNDS, {
    plain: REAL_HERDR
      ? way("plain", "plain", ["herdr", "agent", "prompt", "plain"], ["herdr", "agent", "wait", "plain"])
      : undefined,
    herd: way("herd", "talk", ["herd", "send", "talk"], ["herd-wait"]),
  });
  for (const stop of stops) await stop();
  return [
    ...rows(
      "report written to the wait returning",
      { herd: median(reportTimes.herd), plain: median(reportTimes.plain) },
      { plain: 0.25 },
    ),
    ...rows("follow-up to model request, idle Claude", times, { plain: 0.5 }),
  ];
}

async function asking(w: World) {
  const way = (argv: string[]) => async () => {
    await Bun.sleep(QUIET_MS);
    return timed(() => w.run([...argv, "hello"]));
  };
  const times = await race(2 * ROUNDS + 1, {
    bare: way(["claude", "-p", "--permission-mode=acceptEdits"]),
    herd: way(["herd", "ask"]),
  });
  return rows("`herd ask`, whole", times, { bare: 1.3 });
}

async function eightWorkers(w: World) {
  const way = (key: string, start, finish) => async (round: number) => {
    await Bun.sleep(2 * QUIET_MS);
    const names = Array.from({ length: 8 }, (_, index) => `${key}-${round}-${index}`);
    const began = performance.now();
    const stops = await Promise.all(
      names.map((name) => start(name, w.model.script(...t.reports(w, name, "one of eight")))),
    );
    await finish(names);
    const ms = performance.now() - began;
    await Promise.all(stops.map((stop) => stop()));
    return ms;
  };
  const written = (names: string[]) => Promise.all(names.map((name) => appearance(t.reportPath(w, name))));
  const times = await race(ROUNDS, {
    bare: way("bare", (_, task) => bare(w, task), written),
    plain: ifReal(
      way(
        "plain",
        (name, task) => plain(w, name, task),
        (names) => written(names).then(() => Promise.all(names.map((name) => w.herdr("agent", "wait", name)))),
      ),
    ),
    herd: way(
      "herd",
      (name, task) => herd(w, name, task),
      () => w.herd("wait"),
    ),
  });
  return rows("8 workers, spawn to last result", times, { bare: 1.1 });
}

async function toolCalls(w: World): Promise<Row[]> {
  const calls = 40;
  const way = (start) => async (round: number) => {
    const mark = w.model.script(...Array(calls).fill(read(`${w.repo}/README.md`)), gate().before(say("never")));
    const stop = await start(`tools-${round}`, mark);
    await w.model.seen(mark, calls + 1);
    await stop();
    const times = w.model.requests(mark).map(({ at }) => at);
    return median(times.slice(1).map((at, index) => at - times[index]));
  };
  const times = await race(5, {
    bare: way((_, task) => bare(w, task)),
    herd: way((name, task) => herd(w, name, task)),
  });
  return [
    { ...rows("one tool call", times, {})[0], note: `${(times.herd - times.bare).toFixed(1)} ms added; goal under 15` },
  ];
}

/** A head that starts three workers with one command, and collects them with another. */
async function headBatch(w: World): Promise<Row[]> {
  const working = gate();
  const names = ["one", "two", "three"];
  const spawns = names.map((name) => `herd-spawn ${name} . ${w.model.script(working.before(say("STATUS: done")))}`);
  const head = w.model.script(bash(spawns.join("\n")), bash("herd-wait"), say("All three are in."));
  await w.run(["herd-up", "--autonomous", "--", "--permission-mode", "manual", head]);
  await w.model.seen(head, 2);
  await Bun.sleep(5000);
  const whileWaiting = w.model.requests(head).length - 2;
  working.open();
  const herdMs = await timed(() => w.model.seen(head, 3));
  await Bun.sleep(2000);
  const requests = w.model.requests(head);
  const results = requests.at(-1).lastText.match(/^== .*: done/gm)?.length;
  const note = `${results} results for ${requests.length - 1} tool calls, ${whileWaiting} model requests while it waited 5 s; goal 2 and 0`;
  return [{ name: "last worker's reply to the head's next request", herdMs, note }];
}

export async function measure(): Promise<Row[]> {
  const all: Row[] = [];
  for (const part of [firstRequest, followUps, asking, eightWorkers, toolCalls, headBatch]) {
    if (process.env.HERD_BENCH_PART && process.env.HERD_BENCH_PART !== part.name) continue;
    await using w = await world({ herdr: true });
    mkdirSync(w.reportDir, { mode: 0o700 });
    all.push(...(await part(w)));
  }
  return all;
}
