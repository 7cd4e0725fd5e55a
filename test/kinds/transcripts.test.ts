import { expect, test } from "bun:test";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { kindOf } from "../../cmd/lib/kinds/index.ts";
import { followTranscript } from "../../cmd/lib/kinds/transcript.ts";

const anything = fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 2 }));
/** A record with the right keys, and any of them missing or holding anything. */
const shaped = (keys: string[], fixed = {}) =>
  fc.record(
    { ...Object.fromEntries(keys.map((key) => [key, anything])), ...fixed },
    { requiredKeys: Object.keys(fixed) },
  );
const listOr = (item) => fc.oneof(anything, fc.array(item, { maxLength: 3 }));
const oneOf = fc.constantFrom;

const FORMATS = {
  claude: {
    good: { type: "assistant", message: { content: [{ type: "text", text: "last 🐑" }] } },
    nearly: fc.record({
      type: oneOf("user", "assistant"),
      message: shaped(["id"], {
        usage: shaped(["input_tokens", "output_tokens", "cache_read_input_tokens"]),
        content: listOr(
          shaped(["text", "name", "input", "content"], { type: oneOf("text", "tool_use", "tool_result") }),
        ),
      }),
    }),
  },
  codex: {
    good: {
      type: "event_msg",
      payload: { type: "item_completed", item: { type: "AgentMessage", content: [{ text: "last 🐑" }] } },
    },
    nearly: fc.record({
      type: oneOf("event_msg", "response_item", "token_usage_record"),
      payload: shaped(["name", "arguments", "input", "output", "response_id"], {
        type: oneOf("item_completed", "function_call", "custom_tool_call", "function_call_output", "task_complete"),
        usage: shaped(["input_tokens", "output_tokens"]),
        item: fc.record({ type: oneOf("UserMessage", "AgentMessage"), content: listOr(shaped(["text"])) }),
      }),
    }),
  },
  gemini: {
    good: { id: "the last of all the ids", type: "gemini", content: "last 🐑" },
    nearly: shaped(["id", "displayContent"], {
      type: oneOf("user", "gemini", "error"),
      content: listOr(shaped(["text", "functionResponse"])),
      toolCalls: fc.array(shaped(["id", "name", "args", "status"]), { maxLength: 2 }),
      tokens: shaped(["input", "output", "thoughts", "cached"]),
    }),
  },
};

function isWellFormed(entry) {
  if (entry.type === "usage") return Object.values(entry.tokens).every(Number.isFinite);
  return typeof entry.text === "string" && (entry.type !== "tool" || typeof entry.tool === "string");
}

test.each(Object.entries(FORMATS))(
  "whatever else a %s transcript holds, its good lines are read and every entry is well formed",
  (kind, { good, nearly }) => {
    const path = join(mkdtempSync(join(process.env.HOME, "transcript-")), "t.jsonl");
    const line = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.json(),
      nearly.map((record) => JSON.stringify(record)),
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        writeFileSync(path, `${[...lines, JSON.stringify(good)].join("\n")}\n{"type":"assis`);
        const entries = [...followTranscript(path, kindOf(kind).parse)()];
        expect(entries.at(-1)).toEqual({ type: "response", text: "last 🐑" });
        expect(entries.filter((entry) => !isWellFormed(entry))).toEqual([]);
      }),
      { seed: 5, numRuns: 300 },
    );
  },
);
