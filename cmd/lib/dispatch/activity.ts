import { kindOf } from "../kinds";
import { followTranscript } from "../kinds/transcript";
import type { Entry } from "../kinds/types";
import type { Task, Worker } from "../store/types";
import { getWorker } from "../store/workers";
import { answerCommands, describeRequest } from "../workers/quote";
import type { Context, Run } from "./context";
import { cut } from "./events";
import { redact } from "./secret";
import { sessionOf } from "./worker";

interface Followed {
  run: Run;
  read: (() => Iterable<Entry>) | null;
  entries: number;
  news: number;
}

export interface Activity {
  /** Writes events for what the agents have said and done, and logs what they ask. */
  catchUp(): void;
  /** Whether a worker whose run is settled has yet to close. */
  lingers(): boolean;
}

export function activity(context: Context): Activity {
  const { runs, config } = context;
  // A transcript lags behind the report, so a worker is followed until it closes, even with its run settled.
  const followed = new Map<string, Followed>();

  function echo(entry: Entry, { subject, role }: Run): void {
    if (entry.type !== "tool" && entry.type !== "response") return;
    const about = { intent_id: subject.intent_id, role };
    const text = redact(entry.text, config.pearscarf.apiKey);
    if (entry.type === "tool") context.emit("agent_tool_use", { ...about, tool: entry.tool, summary: cut(text, 200) });
    else if (text.trim() !== "") context.emit("agent_text", { ...about, text: cut(text, 240) });
  }

  function announce({ name }: Worker, { state, requests: [request] }: Task): void {
    if (request) context.log("warn", `${name} ${describeRequest(request)}. ${answerCommands(name, request)[0]}`);
    else if (state === "question") context.log("warn", `${name} has a question. Read it with: herd-wait ${name}`);
  }

  function follow(id: string, each: Followed): void {
    const worker = getWorker(id);
    const parse = worker && kindOf(worker.kind).parse;
    if (worker?.transcript && parse) each.read ??= followTranscript(worker.transcript, parse);
    for (const entry of each.read?.() ?? []) if (++each.entries > each.run.echoed) echo(entry, each.run);

    const run = runs.get(each.run.subject.intent_id);
    const session = run?.workerId === id ? sessionOf(run) : null;
    if (run && session) {
      if (each.entries > run.echoed) runs.set(run.subject.intent_id, { ...run, echoed: each.entries });
      if (session.task.news > each.news) announce(session.worker, session.task);
      each.news = session.task.news;
    } else if (!worker || worker.phase === "closed") followed.delete(id);
  }

  return {
    catchUp() {
      for (const run of runs.list()) {
        if (run.workerId && !followed.has(run.workerId))
          followed.set(run.workerId, { run, read: null, entries: 0, news: 0 });
      }
      for (const [id, each] of followed) follow(id, each);
    },
    lingers: () => [...followed].some(([id, { run }]) => runs.get(run.subject.intent_id)?.workerId !== id),
  };
}
