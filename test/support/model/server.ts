import { until } from "../until.ts";
import { anthropic } from "./anthropic.ts";
import { gemini } from "./gemini.ts";
import { openai } from "./openai.ts";
import type { Protocol } from "./protocol.ts";
import { createScripts } from "./scripts.ts";
import type { ModelRequest, Step } from "./steps.ts";
import { toolCall } from "./tools.ts";

export type Model = ReturnType<typeof startModel>;

// One text that passes for a title, a next-speaker check and a routing decision.
const SIDE_REPLY = JSON.stringify({
  title: "x",
  next_speaker: "user",
  reasoning: "x",
  complexity_reasoning: "x",
  complexity_score: 1,
});

export function startModel() {
  const scripts = createScripts();
  const log: ModelRequest[] = [];
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, development: false, fetch: answer });
  const requests = (mark?: string) => log.filter((request) => mark === undefined || request.mark === mark);

  async function answer(http: Request): Promise<Response> {
    const at = performance.now();
    const url = new URL(http.url);
    if (/count_?tokens$/i.test(url.pathname)) return Response.json({ input_tokens: 1, totalTokens: 1 });
    const protocol = protocolFor(url.pathname);
    if (!protocol || http.method !== "POST") return new Response(null, { status: 404 });

    const body = await http.json();
    const { agent, system, entries, side } = protocol.parse(body);
    if (side) return protocol.reply(SIDE_REPLY, body, url);

    const texts = entries.filter(({ from }) => from !== "model").map(({ text }) => text);
    const latest = entries.slice(entries.findLastIndex(({ from }) => from === "model") + 1);
    const lastText = latest.map(({ text }) => text).join("\n");
    const model = body.model ?? /models\/([^:]+)/.exec(url.pathname)?.[1];
    const request = { at, agent, model, mark: scripts.markIn(entries), system, texts, lastText, body };
    log.push(request);

    const reply = await scripts.next(request);
    if (!Array.isArray(reply)) {
      if (reply.type === "say") return protocol.reply(reply.text, body, url);
      if (reply.type === "fail") return Response.json(protocol.error(reply), { status: reply.status });
    }
    const calls = [reply].flat().map((step) => toolCall(agent, step));
    return protocol.reply(calls, body, url);
  }

  return {
    url: server.url.origin,
    /** Returns the marker to put in a task's text. */
    script: (...steps: Step[]) => scripts.add(steps),
    /** Steps for requests that show no marker, such as the first of a task that was handed over in a file. */
    unmarked: (...steps: Step[]) => scripts.addUnmarked(steps),
    requests,
    seen: (mark: string, n = 1) =>
      until(
        () => requests(mark)[n - 1],
        () => `request ${n} of ${mark}; the model has had ${requests(mark).length}, and ${log.length} in all`,
      ),
    // Not awaited: it would wait for replies that a gate still holds.
    stop: () => void server.stop(true),
  };
}

function protocolFor(path: string): Protocol | undefined {
  if (path.endsWith("/messages")) return anthropic;
  if (path.endsWith("/responses")) return openai;
  if (/:(streamG|g)enerateContent$/.test(path)) return gemini;
}
