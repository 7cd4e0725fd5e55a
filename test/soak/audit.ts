import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isLocked } from "../../cmd/lib/base/lock.ts";
import { contents, events, tabLabels, timesGiven } from "../e2e/workers.ts";
import { argvOf, pidsMentioning } from "../support/processes.ts";
import { until, type World } from "../support/world.ts";
import { type Given, logPath } from "./traffic.ts";

const lines = (text: string) => text.split("\n").filter(Boolean);

/** Every broken promise about the tasks. `printed` is what the waiters printed, by task. */
export async function auditTasks(
  w: World,
  given: Given[],
  printed: Map<number, { state: string; task: string; report: string }>,
) {
  const problems: string[] = [];
  const log = await events(w);
  const outcomes = Map.groupBy(
    log.filter(({ event }) => event === "done" || event === "failed"),
    ({ taskId }) => taskId,
  );
  const queued = log.filter(({ event }) => event === "queued");
  const starts = Map.groupBy(lines(contents(logPath(w, "starts"))), (token) => token);

  for (const { taskId, name } of queued) {
    const ends = outcomes.get(taskId) ?? [];
    if (ends.length !== 1) problems.push(`task ${taskId} of ${name} has ${ends.length} outcomes`);
    else if (printed.get(taskId)?.state !== ends[0].event)
      problems.push(`no waiter printed the outcome of task ${taskId} of ${name}`);
  }
  for (const { token, accepted, mark, name } of given) {
    const records = queued.filter(({ title }) => title.includes(token));
    const continued = log.some((event) => event.event === "continued" && event.name === name);
    if (records.length > 1 || (accepted && records.length === 0 && !continued))
      problems.push(`${token} has ${records.length} records`);
    const runs = mark ? (timesGiven(w, mark) ?? 0) : (starts.get(token)?.length ?? 0);
    if (runs > 1) problems.push(`${token} was started ${runs} times`);
    const result = printed.get(records[0]?.taskId);
    if (result?.state === "done" && !continued && !result.report?.includes(token))
      problems.push(`${token} is done with the report ${result.report}`);
    // A report that was still in its folder when its worker ended must have counted.
    const leftOver = mark && contents(join(w.reportDir, `${name}.md`)).includes(`${token}\nSTATUS: done`);
    if (leftOver && result && result.state !== "done") problems.push(`${token} reported, and is ${result.state}`);
  }
  const reachable = new Set(lines(await w.git("rev-list", "--branches", "--glob=refs/herd")));
  for (const commit of lines(contents(logPath(w, "commits"))))
    if (!reachable.has(commit)) problems.push(`the commit ${commit} is lost`);
  return problems;
}

/** Whatever is left when every worker has been closed. */
export async function auditRemains(w: World) {
  const state = join(w.home, ".local/state/herd");
  async function remains() {
    const processes = pidsMentioning(w.home).map((pid) => argvOf(pid).join(" "));
    const files = readdirSync(state, { recursive: true }).map(String);
    return [
      ...processes
        .filter((argv) => / keep \w+ \d+$|herd-guard|claude |task\.sh/.test(argv))
        .map((argv) => `process: ${argv}`),
      ...(await tabLabels(w)).filter((label) => /^w\d+$/.test(label)).map((label) => `tab: ${label}`),
      ...files
        .filter((file) => /^locks\/|keeper\.lock$/.test(file) && isLocked(join(state, file)))
        .map((file) => `lock: ${file}`),
      ...files.filter((file) => file.endsWith("caller-env.json")).map((file) => `environment: ${file}`),
    ];
  }
  await until(async () => (await remains()).length === 0).catch(() => {});
  return remains();
}
