import { join } from "node:path";
import { reportPath } from "../e2e/workers.ts";
import { say, type World, write } from "../support/world.ts";

export type Random = ReturnType<typeof seeded>;

export function seeded(seed: number) {
  let count = 0;
  const below = (limit: number) => Number(Bun.hash(`${seed} ${count++}`) % BigInt(limit));
  return { below, oneIn: (odds: number) => below(odds) === 0, pick: <T>(items: T[]) => items[below(items.length)] };
}

export interface Given {
  /** In the task's text, and in its report. */
  token: string;
  name: string;
  kind: "shell" | "claude";
  worktree: boolean;
  /** The command that gave it said so. One that was killed may have recorded it all the same. */
  accepted: boolean;
  mark?: string;
}

export const logPath = (w: World, log: "starts" | "commits") => join(w.home, log);

/** Gives one task: a new worker, perhaps after another or in a worktree, or a follow-up to an earlier one. */
export async function giveTask(w: World, random: Random, given: Given[], mayKill: (child: Bun.Subprocess) => void) {
  const token = `token-${given.length}-end`;
  const recent = given.slice(-12).filter(({ accepted }) => accepted);
  const earlier = recent.length > 0 ? random.pick(recent) : undefined;
  const followUp = earlier !== undefined && random.oneIn(4);
  const kind = random.oneIn(8) ? "claude" : "shell";
  const fresh = { name: `w${given.length}`, kind, worktree: kind === "shell" && random.oneIn(6) } as const;
  const task: Given = { ...(followUp ? earlier : fresh), token, accepted: false };
  given.push(task);

  const flags = [
    ...["-k", task.kind, "--gc", random.pick(["auto", "immediate"])],
    ...(task.worktree ? ["--worktree"] : []),
    ...(random.oneIn(2) ? ["--headless"] : []),
    ...(earlier && random.oneIn(4) ? ["--after", earlier.name] : []),
  ];
  const text = task.kind === "shell" ? command(w, task, random) : conversation(w, task);
  const child = w.start(followUp ? ["herd", "send", task.name, text] : ["herd-spawn", ...flags, task.name, ".", text]);
  mayKill(child);
  const { code, stderr } = await child.result;
  if (code === 1) throw new Error(`herd hit a bug: ${stderr}`);
  task.accepted = code === 0;
}

function command(w: World, { token, worktree }: Given, random: Random) {
  const commit = `echo > ${token} && git add ${token} && git commit -qm ${token} && git rev-parse HEAD >> ${logPath(w, "commits")}`;
  return [
    `echo ${token} >> ${logPath(w, "starts")}`,
    `sleep 0.${random.below(4)}`,
    ...(worktree ? [commit] : []),
    `echo ${token}`,
  ].join("\n");
}

/** It writes its report again when reminded, as the folder may have been deleted under it. */
function conversation(w: World, task: Given) {
  const report = write(reportPath(w, task.name), `${task.token}\nSTATUS: done\n`);
  task.mark = w.model.script(report, say("Reported."), report, say(`${task.token}\nSTATUS: done`));
  return `${task.token} ${task.mark}`;
}
