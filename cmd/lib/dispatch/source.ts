import { HerdError } from "../base/errors";

export type IntentStatus = "todo" | "in_progress" | "done" | "cancelled";

/** One item of work. */
export interface Intent {
  id: string;
  body: string;
  status: IntentStatus;
  /** Who wrote to it last, in their own words. */
  setBy: string;
  parent: string | null;
  /** A coordinator makes children, and is run again when they have finished. */
  coordinator: boolean;
  owner: string | null;
  ownerRole: string | null;
  dependsOn: string[];
  runtime: string;
  runtimeConfig: Record<string, unknown>;
}

/** Where work comes from. A call that fails must throw, and never pass for an empty answer. */
export interface Source {
  /** All that match, oldest first. */
  list(filter: { status: IntentStatus } | { parent: string }): Promise<Intent[]>;
  get(id: string): Promise<Intent | null>;
  setStatus(id: string, status: IntentStatus, by: string): Promise<void>;
  /** The MCP servers that a worker is given, by name, as Claude Code's `mcpServers` lists them. */
  servers: Record<string, object>;
  /** Tells a worker which intent it has and how to close it. `by` is the name that it is to sign with. */
  briefing(intent: Intent, by: string): string;
  close(): Promise<void>;
}

/** `call`: this call was turned down, and others may work. `key`: none will. `connection`: there was no answer. */
export type Fault = "call" | "key" | "connection";

export class SourceError extends HerdError {
  constructor(
    readonly fault: Fault,
    message: string,
    hint: string,
  ) {
    super("environment", message, hint);
  }
}

export function isFault(error: unknown, fault: Fault): boolean {
  return error instanceof SourceError && error.fault === fault;
}

export function isOpen({ status }: Intent): boolean {
  return status === "todo" || status === "in_progress";
}
