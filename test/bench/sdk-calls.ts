import { herd } from "herd-toolkit";
import { z } from "zod";

// A workflow for sdk.ts. It makes each call for `size` workers, and prints the milliseconds that each took as JSON.

const [part, count, ...marks] = herd.context().args;
const size = Number(count);
const times: Record<string, number> = {};

async function time<T>(name: string, work: () => Promise<T>) {
  const start = performance.now();
  const value = await work();
  times[name] = (times[name] ?? 0) + performance.now() - start;
  return value;
}

const each = <T>(call: (i: number) => T) => Promise.all(Array.from({ length: size }, (_, i) => call(i)));
const sh = (name: string, task: string, more = {}) => herd.spawn({ name, task, kind: "shell", ...more });

function expectAll<T>(values: T[], good: (value: T) => boolean) {
  if (values.length !== size || !values.every(good)) throw new Error(`Unexpected: ${JSON.stringify(values)}`);
}

async function headless() {
  const handles = await time("spawn", () => each((i) => sh(`w/${i}`, "echo one")));
  expectAll(await time("wait, until all have run", () => herd.wait("w/*")), ({ state }) => state === "done");
  await time("wait, once all have ended", () => herd.wait("w/*"));
  await time("handle.send", () => each((i) => handles[i].send("echo two")));
  expectAll(await time("handle.wait", () => each((i) => handles[i].wait())), ({ report }) => report === "two\n");
  await time("get", () => each((i) => herd.get(`w/${i}`)));
  await time("ls", () => herd.ls());
  await time("events", () => Array.fromAsync(herd.events({ follow: false })));
  await time("scope and context", () => each((i) => herd.scope(`s${i}`, () => herd.context())));
  await time("handle.logs", () => each((i) => handles[i].logs()));
  await time("handle.follow", () => each((i) => Array.fromAsync(handles[i].follow())));
  await time("kill", () => herd.kill("w/*"));
  await time("resume", () => herd.resume(handles.map(({ id }) => id)));
  await time("handle.kill", () => each((i) => handles[i].kill()));
  await time("rm", () => herd.rm("w/*"));

  expectAll(await time("ask", () => each(() => herd.ask("echo 1", { kind: "shell" }))), (answer) => answer === "1");
}

/** Claude Code asks for `size` permissions, and then gives an answer of `size` thousand numbers. */
async function agent() {
  const worker = await herd.spawn({ name: "asks", task: marks[0], headless: true });
  for (let i = 0; i < size; i++) {
    const { requests } = await worker.wait({ onAttention: "return" });
    await time("handle.answer", () => worker.answer("deny", { expect: requests[0].expect }));
  }
  await worker.wait();
  await time("handle.lastResponse", () => each(() => worker.lastResponse()));
  const schema = z.array(z.number()).length(size * 1000);
  await time("ask Claude Code once, with a schema for 1,000 numbers each", () => herd.ask(marks[1], { schema }));
}

async function worktrees() {
  const handles = await each((i) => sh(`t/${i}`, `echo new > file${i}`, { worktree: true, gc: "immediate" }));
  await herd.wait();
  await time("handle.diff", () => each((i) => handles[i].diff()));
  expectAll(await time("merge", () => herd.merge("t/*")), ({ outcome }) => outcome === "landed");
}

async function inTabs() {
  const handles = await each((i) => sh(`tab/${i}`, "sleep 600"));
  while ((await herd.ls("tab/*")).some(({ state }) => state !== "working")) await Bun.sleep(20);
  await time("handle.screen", () => each((i) => handles[i].screen()));
  await time("handle.attach", () => each((i) => handles[i].attach()));
  await herd.kill(handles);
}

async function loops() {
  const names = await each((i) => `sdk-${i}`);
  for (const name of names) {
    await time("loop.create", () => herd.loop.create({ name, schedule: "@daily", argv: ["true"] }));
  }
  await time("loop.ls", () => herd.loop.ls());
  for (const verb of ["run", "runs", "logs", "stop", "pause", "resume", "rm"] as const) {
    for (const name of names) await time<unknown>(`loop.${verb}`, () => herd.loop[verb](name));
  }
}

await { headless, worktrees, inTabs, agent, loops }[part]();
console.log(JSON.stringify(times));
