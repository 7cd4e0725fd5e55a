import { randomBytes } from "node:crypto";
import { type Entry, textOf } from "./protocol.ts";
import { type Failure, type Json, type ModelRequest, type Reply, type Step, say } from "./steps.ts";

const MARK = /MARK[0-9A-F]{8}/g;

interface Script {
  steps: Step[];
  failed?: { failure: Failure; conversation: string };
}

export function createScripts() {
  const scripts = new Map<string | undefined, Script>();
  const unmarked: Script = { steps: [] };

  function newestMark(entries: Entry[], from: Entry["from"]) {
    const marks = entries.filter((entry) => entry.from === from).flatMap(({ text }) => text.match(MARK) ?? []);
    return marks.findLast((mark) => scripts.has(mark));
  }

  return {
    add(steps: Step[]) {
      const mark = `MARK${randomBytes(4).toString("hex").toUpperCase()}`;
      scripts.set(mark, { steps });
      return mark;
    },

    addUnmarked(steps: Step[]) {
      unmarked.steps.push(...steps);
    },

    // Tool results come last because a head reads its workers' markers in them.
    markIn: (entries: Entry[]) => newestMark(entries, "user") ?? newestMark(entries, "tool"),

    async next(request: ModelRequest): Promise<Reply> {
      const script = scripts.get(request.mark) ?? unmarked;
      if (script.failed?.conversation === fingerprint(request)) return script.failed.failure;

      let step = script.steps.shift() ?? say("ok");
      while (typeof step === "function") step = await step(request);
      if (!Array.isArray(step) && step.type === "fail") {
        script.failed = { failure: step, conversation: fingerprint(request) };
      }
      return step;
    },
  };
}

// Claude retries a 400 with other models, and moves its own notes between system messages and reminders as it does.
function fingerprint({ agent, body, texts }: ModelRequest): string {
  const isNote = (text: string) => text.startsWith("<system-reminder>") && !text.match(MARK);
  if (agent !== "claude") return texts.join("\n");
  const blocks: Json[] = body.messages.flatMap(({ role, content }: Json) => (role === "system" ? [] : content));
  return blocks
    .map((block) => block.id ?? textOf(block))
    .filter((text) => !isNote(text))
    .join("\n");
}
