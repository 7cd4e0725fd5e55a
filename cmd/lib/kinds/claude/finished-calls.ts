import type { ToolInput } from "./permissions";
import { blocksOf, type Line } from "./transcript";

/**
 * Returns a reader of transcript lines that says when a tool call has had its result. A hook after each call could say
 * the same, but would add 15 ms to every one of them.
 */
export function finishedCalls(finished: (tool: string, input: ToolInput, at: number) => void): (line: Line) => void {
  const running = new Map<string | undefined, { tool: string; input: ToolInput }>();
  return ({ message, timestamp = "" }) => {
    for (const block of blocksOf(message?.content)) {
      if (block.type === "tool_use") running.set(block.id, { tool: String(block.name), input: block.input ?? {} });
      const call = block.type === "tool_result" && running.get(block.tool_use_id);
      if (!call) continue;
      running.delete(block.tool_use_id);
      finished(call.tool, call.input, Date.parse(timestamp));
    }
  };
}
