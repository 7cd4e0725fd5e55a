import {
  type Call,
  type Entry,
  eventStream,
  INPUT_TOKENS,
  newId,
  OUTPUT_TOKENS,
  type Protocol,
  textOf,
} from "./protocol.ts";
import type { Json } from "./steps.ts";

export const openai: Protocol = {
  parse(body) {
    const instructions = body.input.filter(isInstruction).map((item: Json) => textOf(item.content));
    const hasTools = body.tools?.length || body.input.some((item: Json) => item.tools?.length);
    return {
      agent: "codex",
      system: [body.instructions ?? "", ...instructions].join("\n"),
      entries: body.input.filter((item: Json) => !isInstruction(item)).map(entryOf),
      side: !hasTools || body.text?.format?.type === "json_schema",
    };
  },

  reply(content) {
    const id = newId("resp");
    const items = typeof content === "string" ? [messageItem(content)] : content.map(callItem);
    const usage = {
      input_tokens: INPUT_TOKENS,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
    };
    return eventStream([
      { type: "response.created", response: { id } },
      ...items.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
      { type: "response.completed", response: { id, usage } },
    ]);
  },

  error: ({ status, errorType, message }) => ({
    error: { type: errorType ?? (status < 500 ? "invalid_request_error" : "server_error"), message },
  }),
};

const isInstruction = (item: Json) => item.role === "developer" || item.role === "system";

function entryOf(item: Json): Entry {
  if (item.type?.endsWith("_output")) return { from: "tool", text: textOf(item.output) };
  return { from: item.role === "user" ? "user" : "model", text: textOf(item.content) };
}

const messageItem = (text: string) => ({
  type: "message",
  id: newId("msg"),
  role: "assistant",
  content: [{ type: "output_text", text }],
});

const callItem = ({ name, input }: Call) =>
  typeof input === "string"
    ? { type: "custom_tool_call", call_id: newId("call"), name, input }
    : { type: "function_call", call_id: newId("call"), name, arguments: JSON.stringify(input) };
