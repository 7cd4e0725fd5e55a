import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as t from "../e2e/workers.ts";
import { signal } from "../support/processes.ts";
import { multiplyRecords } from "../support/store.ts";
import { bash, say, until, type World, world } from "../support/world.ts";
import { cost, costWithMemory, LINEAR, median, type Row, race, timed } from "./timing.ts";

const ms =
  (w: World, ...argv: string[]) =>
  async () =>
    (await cost(w, argv)).ms;

async function withRecords(count: number) {
  const w = await world();
  await t.shell(w, "old", "echo done", "--wait", "--gc", "immediate");
  await t.closes(w, "old");
  if (count > 1) multiplyRecords(w, (await t.view(w, "old")).id, count);
  for (const name of ["a", "b", "c"]) await t.shell(w, name, "echo done", "--wait");
  return w;
}

async function listing(): Promise<Row[]> {
  await using few = await withRecords(1);
  await using some = await withRecords(1000);
  await using many = await withRecords(10_000);
  const empty = join(few.home, "empty");
  writeFileSync(`${empty}.ts`, "");
  await Bun.build({ entrypoints: [`${empty}.ts`], bytecode: true, format: "esm", compile: { outfile: empty } });
  const times = await race(101, { empty: ms(few, empty), few: ms(few, "herd", "ls"), many: ms(many, "herd", "ls") });
  const rows: Row[] = [
    { name: "`herd ls`", herdMs: times.few, baseline: "empty Bun program", baselineMs: times.empty, goal: 4 },
    {
      name: "`herd ls`, 10,000 closed records",
      herdMs: times.many,
      baseline: "with one",
      baselineMs: times.few,
      goal: 1.2,
    },
  ];
  const lines = [
    "ls --all",
    "ls --all --json",
    "events",
    "wait",
    "wait a",
    "wait **",
    "logs a",
    "kill old",
    "resume **",
    "doctor",
    "spawn --wait -k shell new-{rand} . true",
    "send a true --wait",
  ];
  for (const line of lines) {
    const argv = ["herd", ...line.split(" ")];
    const { small, large } = await race(5, { small: ms(some, ...argv), large: ms(many, ...argv) });
    rows.push({
      name: `\`herd ${line}\`, 10,000 records`,
      herdMs: large,
      baseline: "1,000",
      baselineMs: small,
      goal: LINEAR,
    });
  }
  return rows;
}

/** Runs `work` at a size and at ten times that size. It returns the cost of each thing that it timed. */
async function tenfold(size: number, unit: string, work): Promise<Row[]> {
  const small = await work(size / 10);
  const large = await work(size);
  return Object.keys(large).map((name) => ({
    name: `${name}, ${size.toLocaleString("en-US")} ${unit}`,
    herdMs: large[name].ms,
    baseline: "a tenth",
    baselineMs: small[name].ms,
    goal: LINEAR,
    note: large[name].mb ? `${large[name].mb.toFixed(0)} MB, against ${small[name].mb.toFixed(0)}` : undefined,
  }));
}

const queue = (chained: boolean) => async (count: number) => {
  await using w = await world({ config: chained ? "" : "cap = 4" });
  const hold = t.latch(w, "queue");
  for (let index = 0; index < 4; index++) await t.shell(w, index ? `hold-${index}` : "w0", hold.command);
  const spawning = await timed(async () => {
    for (let index = 1; index <= count; index++)
      await t.shell(w, `w${index}`, "true", ...(chained ? ["--after", `w${index - 1}`] : []));
  });
  const ls = await costWithMemory(w, ["herd", "ls"]);
  hold.release();
  const drained = await costWithMemory(w, ["herd-wait"]);
  return {
    spawning: { ms: spawning },
    "`herd ls`": ls,
    "running them all": drained,
    "`herd rm`": await costWithMemory(w, ["herd", "rm", "*"]),
  };
};

async function report(mebibytes: number) {
  await using w = await world();
  writeFileSync(
    join(w.repo, "report"),
    "a line of a long report, of just sixty-four bytes with its end.\n".repeat(mebibytes * 2 ** 14),
  );
  return {
    "`herd-spawn --wait`": await costWithMemory(w, ["herd-spawn", "--wait", "-k", "shell", "a", ".", "cat report"]),
    "`herd-wait --json`": await costWithMemory(w, ["herd-wait", "a", "--json"]),
    "`herd logs --report`": await costWithMemory(w, ["herd", "logs", "a", "--report"]),
  };
}

async function transcript(megabytes: number) {
  await using w = await world();
  await t.spawn(
    w,
    "a",
    w.model.script(bash("seq 300"), say("STATUS: done")),
    "--wait",
    "--gc",
    "immediate",
    "--allow",
    "Bash(seq:*)",
  );
  await t.closes(w, "a");
  const [path] = new Bun.Glob(".claude/projects/*/*.jsonl").scanSync({ cwd: w.home, dot: true, absolute: true });
  const turn = t
    .contents(path)
    .split("\n")
    .filter((line) => /"type":"(user|assistant)"/.test(line))
    .join("\n");
  writeFileSync(path, `${turn}\n`.repeat((megabytes * 1e6) / turn.length));
  const again = w.model.script(say("STATUS: done"));
  return {
    "`herd logs`": await costWithMemory(w, ["herd", "logs", "a"]),
    "`herd logs --last-response`": await costWithMemory(w, ["herd", "logs", "a", "--last-response"]),
    "`herd send --wait`, which reopens Claude": await costWithMemory(w, ["herd", "send", "a", again, "--wait"]),
  };
}

async function answering(): Promise<Row[]> {
  await using w = await world({ herdr: true });
  const mark = w.model.script(...Array.from({ length: 9 }, (_, index) => bash(`git tag t${index}`)));
  await t.spawn(w, "a", mark);
  const times = { "answer a allow": [], "attach a": [], "logs a --screen": [] };
  for (let round = 0; round < 9; round++) {
    await until(async () => (await t.view(w, "a")).requests);
    await Bun.sleep(300);
    for (const line of Object.keys(times).reverse()) times[line].push(await ms(w, "herd", ...line.split(" "))());
  }
  times["kill a"] = [await ms(w, "herd", "kill", "a")()];
  return Object.entries(times).map(([line, values]) => ({
    name: `\`herd ${line}\`, Claude in a tab`,
    herdMs: median(values),
  }));
}

/** How soon a wait knows of each way to die. */
async function failing(): Promise<Row[]> {
  await using w = await world({ herdr: true });
  let count = 0;
  const after = (harm: (name: string, id: string) => Promise<unknown>) => async () => {
    const name = `w${count++}`;
    const id = await t.shell(w, name, "sleep 999");
    await t.reaches(w, name, "working");
    const waiter = w.start(["herd-wait", name]);
    await Bun.sleep(100);
    await harm(name, id);
    return timed(() => waiter.exited);
  };
  const times = await race(3, {
    "its tab closed": after(async (name) => void w.api("pane.close", { pane_id: await t.paneOf(w, name) })),
    "its keeper killed": after(async (_, id) => signal(await t.keeperOf(id), "SIGKILL")),
    "a flag that Claude refuses": async () =>
      (await cost(w, ["herd-spawn", "--wait", "-a", "--no-such", "bad-{rand}", ".", "go"], [5])).ms,
  });
  return Object.entries(times).map(([name, herdMs]) => ({ name: `a wait learns of ${name}`, herdMs }));
}

export async function measure(): Promise<Row[]> {
  return [
    ...(await listing()),
    ...(await answering()),
    ...(await failing()),
    ...(await tenfold(1000, "queued tasks", queue(false))),
    ...(await tenfold(200, "in a chain", queue(true))),
    ...(await tenfold(16, "MiB report", report)),
    ...(await tenfold(100, "MB transcript", transcript)),
  ];
}
