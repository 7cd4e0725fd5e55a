import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { readBoard } from "../../cmd/lib/dispatch/board.ts";
import { pearscarf } from "../../cmd/lib/dispatch/pearscarf.ts";
import { type Team, team } from "../dispatch/team.ts";
import { cost, median, type Row, race, timed } from "./timing.ts";

// Against the stand-in for pearscarf, which runs in this process, at the default poll interval of 30 s.

const CHAIN = 10;
const ROUNDS = 5;

export async function measure(): Promise<Row[]> {
  return [...(await chain()), ...(await polls(200)), ...(await polls(2000))];
}

/** From the moment that one agent sets its intent to done. It has yet to write its report. */
async function chain(): Promise<Row[]> {
  await using t = await team();
  const links = [];
  for (let n = 0; n < CHAIN; n++) {
    const depends_on = links.slice(-1).map(({ id }) => id);
    links.push(t.scripted((id) => [t.sets(id, "done"), ...t.reports(id)], { depends_on }));
  }
  await cost(t.w, ["herd", "dispatch", "--once"]);

  const setAt = (id: string, status: string) =>
    t.server.calls.find(({ args }) => args.id === id && args.status === status).at;
  const gap = (until: (link) => number) =>
    median(links.slice(1).map((link, n) => until(link) - setAt(links[n].id, "done")));
  const second = { baseline: "one second", baselineMs: 1000, goal: 1 };
  return [
    { name: "intent done to the next one's claim", herdMs: gap(({ id }) => setAt(id, "in_progress")), ...second },
    {
      name: "intent done to the next one's first model request",
      herdMs: gap(({ mark }) => t.w.model.requests(mark)[0].at),
      ...second,
    },
  ];
}

async function polls(size: number): Promise<Row[]> {
  await using t = await team();
  const finished = t.add("Finished");
  t.server.set(finished, "done");
  let last = t.add("For a person", { owner_role: "legal" });
  for (let n = 1; n < size; n++)
    last = t.add(`Waits ${n}\n\n${"Detail. ".repeat(60)}`, { depends_on: [last, finished] });

  const source = pearscarf({ url: t.server.url, apiKey: t.server.key, transport: "http", timeoutMs: 30_000 });
  const client = await plainClient(t);
  const times = await race(ROUNDS, {
    herd: () => timed(() => readBoard(source)),
    each: () => timed(() => askPerDependency(client)),
    whole: async () => (await cost(t.w, ["herd", "dispatch", "--once"])).ms,
  });
  await Promise.all([source.close(), client.close()]);
  t.server.calls.length = 0;
  await cost(t.w, ["herd", "dispatch", "--once"]);

  const waiting = `${size.toLocaleString("en")} waiting intents`;
  return [
    { name: `a poll, ${waiting}`, herdMs: times.herd, baseline: "a request per dependency", baselineMs: times.each },
    {
      name: `herd dispatch --once, ${waiting}`,
      herdMs: times.whole,
      note: `${t.server.calls.length} tool calls`,
    },
  ];
}

async function plainClient({ server }: Team) {
  const client = new Client({ name: "baseline", version: "0" });
  const requestInit = { headers: { authorization: `Bearer ${server.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  return client;
}

/** workestrator's way, less its limit of 50 intents. It stops at an intent's first unmet dependency. */
async function askPerDependency(client: Client) {
  const call = async (name: string, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  for (const { depends_on } of (await call("query_intents", { status: "todo", limit: 10_000 })).intents) {
    for (const id of depends_on) if ((await call("get_intent", { id })).status !== "done") break;
  }
}
