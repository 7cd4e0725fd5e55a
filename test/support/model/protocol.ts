import type { Agent, Failure, Json } from "./steps.ts";

export interface Entry {
  from: "user" | "tool" | "model";
  text: string;
}

export interface Conversation {
  agent: Agent;
  system: string;
  entries: Entry[];
  /** A request that the agent makes for itself: a title, a suggestion, a routing decision. */
  side: boolean;
}

export interface Call {
  name: string;
  input: Json;
}

/** One vendor's wire format. */
export interface Protocol {
  parse(body: Json): Conversation;
  reply(content: string | Call[], body: Json, url: URL): Response;
  error(failure: Failure): Json;
}

export const INPUT_TOKENS = 100;
export const OUTPUT_TOKENS = 20;

export const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;

export function textOf(content: Json): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return typeof content === "string" ? content : (content?.text ?? "");
}

export function eventStream(events: Json[]): Response {
  const frames = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}
