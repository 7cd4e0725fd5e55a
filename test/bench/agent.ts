import { rmSync } from "node:fs";
import * as t from "../e2e/workers.ts";
import { stdoutOf } from "../support/run.ts";
import { bash, gate, read, say } from "../support/world.ts";
import { appearance, median, type Row, race, timed } from "./timing.ts";
import { everyWay, type Way } from "./ways.ts";

// herd beside the bare agent in a terminal, herdr's own commands, and a peer.

type Ways = Record<string, Way>;

const ROUNDS = 9;
const SLOW_ROUNDS = 3;
/** Lets the last measurement's processes finish starting or ending, as they would take a core from the next. */
const QUIET_MS = 400;

/** `measure` is given a name for its agent, and returns nothing for a way that cannot do the thing. */
function compare(ways: Ways, rounds: number, measure: (way: Way, name: string, label: string) => Promise<number>) {
  const runs = Object.entries(ways).map(([label, way]) => [
    label,
    (round: number) => (way.slow && round > SLOW_ROUNDS ? undefined : measure(way, `${label[0]}${round}`, label)),
  ]);
  return race(rounds, Object.fromEntries(runs));
}

function rows(name: string, { herd, ...others }, goals: Record<string, number>): Row[] {
  const baselines = Object.entries(others).map(([baseline, baselineMs]) => ({
    baseline,
    baselineMs,
    goal: { orchestratr: 0.5, ...goals }[baseline],
  }));
  return (baselines.length > 0 ? baselines : [{}]).map((baseline) => ({ name, herdMs: herd, ...baseline }));
}

async function firstRequest(ways: Ways) {
  const times = await compare(ways, 2 * ROUNDS + 1, async ({ w, start }, name) => {
    await Bun.sleep(QUIET_MS);
    const mark = w.model.script(gate().before(say("never")));
    const began = performance.now();
    const stop = await start(name, mark);
    const { at } = await w.model.seen(mark);
    await stop();
    return at - began;
  });
  return rows("spawn to first model request", times, { bare: 1.3 });
}

/** One agent for each way takes round after round: a follow-up, and then its report. */
async function followUps({ bare: _, ...ways }: Ways) {
  const waits: Record<string, number[]> = {};
  for (const [label, { w, start, finish }] of Object.entries(ways)) {
    await start(label[0], w.model.script(...t.reports(w, label[0], "ready")));
    await finish([label[0]]);
    waits[label] = [];
  }
  const times = await compare(ways, 2 * ROUNDS + 1, async ({ w, send, wait }, [name], label) => {
    await Bun.sleep(1500);
    const thinking = gate();
    const [writes, ends] = t.reports(w, name, "again");
    const mark = w.model.script(thinking.before(writes), ends);
    const began = performance.now();
    await w.run([...send(name), mark]);
    const { at } = await thinking.reached;
    rmSync(t.reportPath(w, name), { force: true });
    // herdr must first notice that the agent works, or its wait would return at once.
    await Bun.sleep(1200);
    const waiter = w.start(wait(name));
    await Bun.sleep(300);
    const written = appearance(t.reportPath(w, name));
    const early = waiter.exitCode !== null;
    thinking.open();
    await waiter.exited;
    const waitedMs = performance.now() - (await written);
    // A wait that returns while the agent still works is wrong, and has no time worth comparing.
    if (!early) waits[label].push(waitedMs);
    return at - began;
  });
  const timely = Object.entries(waits).filter(([, values]) => values.length > 1);
  const waited = Object.fromEntries(timely.map(([label, values]) => [label, median(values.slice(1))]));
  return [
    ...rows("report written to the wait returning", waited, { "plain herdr": 0.25 }),
    ...rows("follow-up to model request, idle Claude", times, { "plain herdr": 0.5 }),
  ];
}

async function asking(ways: Ways) {
  const times = await compare(ways, 2 * ROUNDS + 1, async ({ w, ask }) => {
    await Bun.sleep(QUIET_MS);
    return ask && timed(async () => stdoutOf(await w.run([...ask, "hello"]), ask));
  });
  return rows("one question, whole", times, { bare: 1.3 });
}

async function eightWorkers(ways: Ways) {
  const times = await compare(ways, ROUNDS, async ({ w, start, finish }, prefix) => {
    await Bun.sleep(2 * QUIET_MS);
    const names = Array.from({ length: 8 }, (_, index) => `${prefix}_${index}`);
    const began = performance.now();
    const stops = await Promise.all(
      names.map((name) => start(name, w.model.script(...t.reports(w, name, "one of eight")))),
    );
    await (finish?.(names) ?? Promise.all(names.map((name) => appearance(t.reportPath(w, name)))));
    const ms = performance.now() - began;
    await Promise.all(stops.map((stop) => stop()));
    return ms;
  });
  return rows("8 workers, spawn to last result", times, { bare: 1.1 });
}

async function toolCalls({ bare, herd }: Ways): Promise<Row[]> {
  const calls = 40;
  const times = await compare({ bare, herd }, 5, async ({ w, start }, name) => {
    const mark = w.model.script(...Array(calls).fill(read(`${w.repo}/README.md`)), gate().before(say("never")));
    const stop = await start(name, mark);
    await w.model.seen(mark, calls + 1);
    await stop();
    const times = w.model.requests(mark).map(({ at }) => at);
    return median(times.slice(1).map((at, index) => at - times[index]));
  });
  return [
    { ...rows("one tool call", times, {})[0], note: `${(times.herd - times.bare).toFixed(1)} ms added; goal under 15` },
  ];
}

/** A head that starts three workers with one command, and collects them with another. */
async function headBatch({ herd: { w } }: Ways): Promise<Row[]> {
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
    await using stack = new AsyncDisposableStack();
    all.push(...(await part(await everyWay(stack))));
  }
  return all;
}
