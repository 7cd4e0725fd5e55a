import type { PaneRef } from "../store/types";

export interface KeeperLaunch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  label: string;
  focus: boolean;
  /** Where the worker has run, and its conversation. */
  formerPanes: PaneRef[];
  session: string | null;
}

export type AgentStatus = "idle" | "done" | "working" | "blocked" | "unknown";

/** The terminal that an agent runs in, as its keeper sees it. */
export interface Pane {
  read(format: "text" | "ansi"): Promise<string>;
  /** Pastes `text` and presses `keys`, in one write. */
  type(text: string, keys: string[]): Promise<void>;
  press(keys: string[]): Promise<void>;
  /** Whether `prompt` is safe. An older herdr types it into a dialog, and often leaves it unsent. */
  canPrompt(): Promise<boolean>;
  /** herdr's own way to prompt an agent that it knows. False if it refused, and typed nothing. */
  prompt(text: string): Promise<boolean>;
  /** A hint, wrong in both directions. Null until herdr has found an agent. */
  status(): Promise<AgentStatus | null>;
  isFocused(): Promise<boolean>;
  label(title: string, agent: string, state: string): Promise<void>;
  notify(title: string, body: string): Promise<void>;
  /** Gives the agent the first of `names` that is free. Null until herdr has found an agent. */
  nameAgent(names: string[]): Promise<string | null>;
}
