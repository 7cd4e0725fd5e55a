import { type Entry, eventStream, INPUT_TOKENS, newId, OUTPUT_TOKENS, type Protocol, textOf } from "./protocol.ts";
import type { Json } from "./steps.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropic: Protocol = {
  parse(body) {
    const entries: Entry[] = body.messages.flatMap(entriesOf);
    const suggestion = entries.some(({ from, text }) => from === "user" && text.includes("[SUGGESTION MODE"));
    return {
      agent: body.tools?.some((tool: Json) => tool.name === "bash") ? "opencode" : "claude",
      system: textOf(body.system),
      entries,
      side: !body.tools?.length || Boolean(body.output_config?.format ?? body.output_format) || suggestion,
    };
  },

  reply(content, body) {
    const blocks =
      typeof content === "string"
        ? [{ type: "text", text: content }]
        : content.map((call) => ({ type: "tool_use", id: newId("toolu"), ...call }));
    const stop_reason = typeof content === "string" ? "end_turn" : "tool_use";
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
    const message = { id: newId("msg"), type: "message", role: "assistant", model: body.model, usage };
    if (!body.stream) return Response.json({ ...message, content: blocks, stop_reason });
    return eventStream([
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...blocks.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ]);
  },

  error: ({ status, errorType, message }) => ({
    type: "error",
    error: { type: errorType ?? ERROR_TYPES[status] ?? "api_error", message },
  }),
};

function entriesOf({ role, content }: Json): Entry[] {
  if (role === "assistant") return [{ from: "model", text: textOf(content) }];
  return [content].flat().flatMap((block): Entry[] => {
    if (block.type !== "tool_result") return [{ from: "user", text: textOf(block) }];
    // Claude folds hook feedback, and messages typed during a turn, into the next tool result.
    const [result = "", ...reminders] = textOf(block.content).split(/(?=<system-reminder>)/);
    return [{ from: "tool", text: result }, ...reminders.map((text): Entry => ({ from: "user", text }))];
  });
}

function blockEvents(block: Json, index: number) {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}
