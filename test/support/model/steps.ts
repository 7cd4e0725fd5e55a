export type Agent = "claude" | "codex" | "gemini" | "opencode";

export interface ModelRequest {
  /** `performance.now()` on arrival. */
  at: number;
  agent: Agent;
  model: string;
  /** The marker of the script that answers it. */
  mark: string | undefined;
  system: string;
  /** Everything on the user's side, oldest first: messages, hook feedback and tool results. */
  texts: string[];
  /** What came since the model last spoke. Agents add reminders of their own, so this can be several texts joined. */
  lastText: string;
  body: Json;
}

// biome-ignore lint/suspicious/noExplicitAny: other programs' JSON, which tests look into freely
export type Json = any;

export type ToolStep =
  | { type: "bash"; command: string; escalate?: boolean; background?: boolean }
  | { type: "write"; path: string; content: string }
  | { type: "read"; path: string }
  | { type: "ask"; question: string; options: string[] }
  | { type: "tool"; name: string; input: Json };

export interface Failure {
  type: "fail";
  status: number;
  errorType?: string;
  message: string;
  /** Google's typed details, by which Gemini tells a quota from a rate limit. */
  details?: Json[];
}

export type Reply = { type: "say"; text: string } | Failure | ToolStep | ToolStep[];
export type Step = Reply | ((request: ModelRequest) => Step | Promise<Step>);

export const say = (text: string): Reply => ({ type: "say", text });

export const bash = (command: string, options: { escalate?: boolean; background?: boolean } = {}): ToolStep => ({
  type: "bash",
  command,
  ...options,
});

export const write = (path: string, content: string): ToolStep => ({ type: "write", path, content });
export const read = (path: string): ToolStep => ({ type: "read", path });
export const ask = (question: string, options: string[]): ToolStep => ({ type: "ask", question, options });
export const tool = (name: string, input: Json): ToolStep => ({ type: "tool", name, input });

/** Answers the agent's retries of that request too, so one `fail` ends a turn however often the agent tries. */
export const fail = (status: number, options: { type?: string; message?: string; details?: Json[] } = {}): Failure => ({
  type: "fail",
  status,
  errorType: options.type,
  message: options.message ?? `scripted failure ${status}`,
  details: options.details,
});

/** `script(g.before(step))` holds that reply: `g.reached` resolves when the agent asks for it, `g.open()` sends it. */
export function gate() {
  const reached = Promise.withResolvers<ModelRequest>();
  const opened = Promise.withResolvers<void>();
  return {
    reached: reached.promise,
    open: () => opened.resolve(),
    before:
      (step: Step): Step =>
      async (request) => {
        reached.resolve(request);
        await opened.promise;
        return step;
      },
  };
}
