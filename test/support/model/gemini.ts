import { type Entry, eventStream, INPUT_TOKENS, OUTPUT_TOKENS, type Protocol, textOf } from "./protocol.ts";
import type { Json } from "./steps.ts";

const STATUS_NAMES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  429: "RESOURCE_EXHAUSTED",
};

export const gemini: Protocol = {
  parse: (body) => ({
    agent: "gemini",
    system: textOf(body.systemInstruction?.parts),
    entries: body.contents.flatMap(({ role, parts }: Json) => parts.map((part: Json) => entryOf(role, part))),
    side: !body.tools?.length || body.generationConfig?.responseMimeType === "application/json",
  }),

  reply(content, _body, url) {
    const parts =
      typeof content === "string"
        ? [{ text: content }]
        : content.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    const chunk = {
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: INPUT_TOKENS,
        candidatesTokenCount: OUTPUT_TOKENS,
        totalTokenCount: INPUT_TOKENS + OUTPUT_TOKENS,
      },
    };
    return url.pathname.endsWith(":streamGenerateContent") ? eventStream([chunk]) : Response.json(chunk);
  },

  error: ({ status, errorType, message, details }) => ({
    error: { code: status, status: errorType ?? STATUS_NAMES[status] ?? "INTERNAL", message, details },
  }),
};

function entryOf(role: string, part: Json): Entry {
  const response = part.functionResponse?.response;
  if (response) return { from: "tool", text: response.output ?? response.error ?? JSON.stringify(response) };
  return { from: role === "model" ? "model" : "user", text: textOf(part) };
}
