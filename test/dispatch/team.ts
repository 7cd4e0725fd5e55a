import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { contents, reports, script } from "../e2e/workers.ts";
import type { Json } from "../support/model/steps.ts";
import { type Step, tool, until, world } from "../support/world.ts";
import { startPearscarf, type Transport } from "./pearscarf/server.ts";

interface Options {
  transport?: Transport;
  /** Sections of workestrator.yaml, laid over the usual ones. */
  settings?: Record<string, object>;
  /** A shell script to run in place of Claude Code. */
  claude?: string;
  herdr?: boolean;
}

export type Team = Awaited<ReturnType<typeof team>>;

/** For a test in which it matters only that a worker is started. */
export const REPORTS_DONE = `read -r task; printf 'STATUS: done\\n' > "$HERD_REPORT_PATH"`;

export const FAST_POLL = { orchestrator: { poll_interval_seconds: 0.1 } };

export const nameOf = (id: string) => `dispatch/${id}`;

/** A world with a pearscarf, a workestrator.yaml that names it, and the role `dev`. */
export async function team({ transport, settings = {}, claude, herdr }: Options = {}) {
  const w = await world({ herdr });
  const server = await startPearscarf(transport);
  const eventLog = join(w.repo, ".workforce/events.jsonl");
  w.env.PEARSCARF_API_KEY = server.key;
  if (claude) Object.assign(w.env, script(w, "claude", claude).env);

  function file(path: string, text: string) {
    mkdirSync(dirname(join(w.repo, path)), { recursive: true });
    writeFileSync(join(w.repo, path), text);
  }

  const config = {
    ...settings,
    pearscarf: { mcp_url: server.url, api_key: "$PEARSCARF_API_KEY", ...settings.pearscarf },
    orchestrator: { retry_pause_seconds: 0, ...settings.orchestrator },
  };
  file("workestrator.yaml", Bun.YAML.stringify(config, null, 2));
  file("roles/dev/prompt.md", "You are the developer.\n");

  const events = (name?: string, id?: string): Json[] =>
    contents(eventLog)
      .split("\n")
      .flatMap((line) => (line ? JSON.parse(line) : []))
      .filter(({ event, intent_id }) => (!name || event === name) && (!id || intent_id === id));
  const add = (body: string, fields: object = {}) => server.intents.submit({ body, owner_role: "dev", ...fields });

  return {
    w,
    server,
    eventLog,
    file,
    events,
    add,

    /** An intent whose agent takes these steps. */
    scripted(steps: (id: string) => Step[], fields: object = {}) {
      const id = add("Scripted", fields);
      const mark = w.model.script(...steps(id));
      server.row(id).body = `Do the job\n\n${mark}`;
      return { id, mark };
    },

    sets: (id: string, status: string) => tool("mcp__pearscarf__set_intent_status", { id, status, set_by: nameOf(id) }),
    reports: (id: string, status = "done", text = "My report.") => reports(w, nameOf(id), text, status),

    start: (...flags: string[]) => w.start(["herd", "dispatch", ...flags]),
    once: (...flags: string[]) => w.herd("dispatch", "--once", ...flags),

    /** An intent's events, less those that echo its agent. */
    story: (id: string) => events(undefined, id).flatMap(({ event }) => (event.startsWith("agent_") ? [] : event)),
    sees: (name: string, id?: string) =>
      until(
        () => events(name, id)[0],
        () => `${name} in:\n${contents(eventLog)}`,
      ),

    /** Returns once the dispatcher has made a whole poll that began after now. */
    async polled() {
      const polls = () => server.calls.filter(({ args }) => args.status === "todo" && args.limit).length;
      const before = polls();
      await until(() => polls() >= before + 2, "two more polls");
    },

    async [Symbol.asyncDispose]() {
      await w[Symbol.asyncDispose]();
      server.stop();
    },
  };
}
