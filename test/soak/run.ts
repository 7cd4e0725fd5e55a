import { parseJson } from "../../cmd/lib/base/files.ts";
import { world } from "../support/world.ts";
import { auditRemains, auditTasks } from "./audit.ts";
import { faults } from "./faults.ts";
import { type Given, giveTask, seeded } from "./traffic.ts";

const WAITERS = 3;
const MOST_UNFINISHED = 16;
const HARMS = ["keeper", "keeper", "agent", "agent", "waiter", "folder"] as const;
const TASKS_PER_RESTART = 40;

/** Gives `tasks` tasks while things break. The seed fixes the choices; the moments that they fall on are the machine's. */
export async function soak(seed: number, tasks: number) {
  await using w = await world({ herdr: true, config: "cap = 6" });
  const [random, chaos] = [seeded(seed), seeded(-seed)];
  const harm = faults(w, chaos);
  const given: Given[] = [];
  const printed = new Map();
  const harmed: Record<string, number> = {};
  const count = (kind: string) => {
    harmed[kind] = (harmed[kind] ?? 0) + 1;
  };
  // Outside herdr the owner is the project, which lasts through a restart, and a dead server means headless.
  delete w.env.HERDR_PANE_ID;

  async function wait(...flags: string[]) {
    const { code, stdout, stderr } = await w.run(["herd-wait", "--json", ...flags]);
    if (code === 1 || code === 8) throw new Error(`herd-wait exited with ${code}: ${stdout}${stderr}`);
    const views = parseJson<[]>(stdout) ?? [];
    for (const view of views) if (view.state === "done" || view.state === "failed") printed.set(view.taskId, view);
    return views;
  }
  const unfinished = async () => (await w.json("ls")).filter(({ state }) => /queued|starting|working/.test(state));

  let flowing = true;
  const waiters = Array.from({ length: WAITERS }, async () => {
    while (flowing) if ((await wait("--any", "--timeout", "2")).length === 0) await Bun.sleep(50);
  });
  const mayKill = (child: Bun.Subprocess) => {
    if (!chaos.oneIn(12)) return;
    setTimeout(() => child.exitCode === null && (child.kill("SIGKILL") ?? count("spawn")), chaos.below(25));
  };

  while (given.length < tasks) {
    await giveTask(w, random, given, mayKill);
    const kind =
      given.length % TASKS_PER_RESTART === TASKS_PER_RESTART / 2 ? "herdr" : chaos.oneIn(3) && chaos.pick([...HARMS]);
    await Bun.sleep(chaos.below(30));
    if (kind && (await harm[kind]())) count(kind);
    while ((await unfinished()).length > MOST_UNFINISHED) await Bun.sleep(100);
  }
  flowing = false;
  await Promise.all(waiters);

  while ((await wait()).length > 0);
  const stuck = (await w.json("ls")).filter(({ state }) => state !== "done" && state !== "failed");
  const problems = stuck.map(({ name, state, detail }) => `${name} is ${state}: ${detail}`);
  problems.push(...(await auditTasks(w, given, printed)));
  await w.herd("kill", "/**");
  problems.push(...(await auditRemains(w)));
  const outcomes = Object.entries(Object.groupBy(printed.values(), ({ state, reason }) => reason ?? state));
  return {
    problems,
    harmed,
    outcomes: Object.fromEntries(outcomes.map(([outcome, views]) => [outcome, views.length])),
  };
}
