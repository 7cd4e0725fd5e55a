import type { Env } from "../base/paths";
import type { Pane } from "../hosts/types";
import type { Flags, Request, Tokens } from "../store/types";

/** An agent program. */
export interface Kind {
  name: string;
  command: string[];
  /** Safe defaults, which `-a` replaces. */
  args: string[];
  /** How it gives its report: by writing the file, in its final message, or as a command's output. */
  reportsBy: "file" | "message" | "output";
  can: Record<"headless" | "model" | "effort" | "allow" | "resume", boolean>;
  /** Before anything is recorded: throws a usage error for flags that only this kind can judge, and may add to `args`. */
  validate?(flags: Flags): void;
  start(launch: Launch, listener: Listener): Agent;
  /** What one line of its transcript says. `seen` lasts for one reading, for formats that repeat themselves. */
  parse?(record: unknown, seen: Set<string>): Entry[];
}

export interface Launch {
  name: string;
  flags: Flags;
  cwd: string;
  env: Env;
  /** Text to append to the system prompt. */
  system: string | null;
  /** The first message, which the agent must be given once. Null when it is only reopened. */
  prompt: string | null;
  /** The conversation to continue. */
  session: string | null;
  transcript: string | null;
  reportPath: string;
  dataDir: string;
  /** For files that the launch needs, which the agent has no leave to write. */
  privateDir: string;
  /** A command that passes the JSON on its stdin to `Agent.hook`, and prints what that returns. */
  hookArgv: string[];
  /** Null when headless. */
  pane: Pane | null;
}

/**
 * `draft` is a person's text in the input box; `dialog` is anything that would take Enter as an answer. `unknown` is a
 * screen at rest that is neither, such as a view that a person has opened.
 */
export type Readiness = "ready" | "busy" | "draft" | "dialog" | "unknown";

export interface Answer {
  decision: "allow" | "deny" | "reply";
  /** The reply, or why it is denied. */
  message: string | null;
}

/** One running conversation. The keeper never has two of `readiness`, `send`, `interrupt` and `poll` under way. */
export interface Agent {
  readiness(): Promise<Readiness>;
  /** Called right after `readiness` said "ready", once for each message. `turnStarted` confirms it. */
  send(text: string): Promise<void>;
  /** Stops the turn, which then ends as `interrupted`. */
  interrupt(): Promise<void>;
  /** After a denial the turn goes on, with the message. Throws a `conflict` if the request is no longer open. */
  answer(request: Request, answer: Answer): Promise<void>;
  /** Looks at whatever gives no notice: twice a second while `active`, else every few seconds. */
  poll(active: boolean): Promise<void>;
  /** Passes on what the transcript has gained. */
  catchUp(): void;
  /** `gone` aborts if the hook's process ends before it has its answer. */
  hook?(payload: unknown, gone: AbortSignal): Promise<object | null>;
  /** Resolves when its processes have ended. */
  stop(): Promise<void>;
}

export interface TurnEnd {
  /** The final message. Without one, the transcript's last is used. */
  message?: string | null;
  /** In the agent's own words. Only a `transient` error is retried. */
  error?: { text: string; transient: boolean };
  interrupted?: boolean;
  /** Commands that still run, and whose end will start another turn. */
  background?: string[];
  /** Whether the agent can be made to go on with the text that `turnEnded` returns. */
  remindable?: boolean;
  /** For a command: its output, and the verdict of its exit code. */
  result?: { path: string; failure: string | null };
}

/** What an agent tells its keeper. */
export interface Listener {
  /** Call it once the conversation can be resumed. */
  session(id: string, transcript: string | null): void;
  /** `prompt` is the text if a person or herd typed it, and null if the turn began some other way. */
  turnStarted(prompt: string | null): void;
  /** Returns a reminder to go on with, in which case the turn has not ended. */
  turnEnded(end: TurnEnd): string | null;
  /** All that is open now. */
  requests(requests: Request[], screen: string | null): void;
  entries(entries: Iterable<Entry>): void;
  /** The conversation is over. `how` completes "claude …", and `output` is its last words. */
  exited(how: string, output: string): void;
}

export type Entry =
  | { type: "prompt" | "response" | "result"; text: string }
  | { type: "tool"; tool: string; text: string }
  /** A later entry with the same id replaces the earlier one. */
  | { type: "usage"; id: string; tokens: Tokens };
