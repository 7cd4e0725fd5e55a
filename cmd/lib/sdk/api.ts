import type { Duration } from "../base/duration";
import type { ErrorCode } from "../base/errors";
import type { LoopLogOptions, LoopView } from "../loops/list";
import type { LoopOptions } from "../loops/manage";
import type { LoopRun } from "../loops/records";
import type { HerdEvent } from "../store/types";
import type { AnswerOptions } from "../workers/answer";
import type { AskOptions } from "../workers/ask";
import type { EventOptions } from "../workers/events";
import type { ListOptions } from "../workers/list";
import type { LogEntry } from "../workers/logs";
import type { Removed, RemoveOptions } from "../workers/remove";
import type { SendOptions, Sent } from "../workers/send";
import type { SpawnOptions } from "../workers/spawn";
import type { WorkerView } from "../workers/view";
import type { Diff, DiffOptions } from "../workers/worktrees/diff";
import type { MergeOptions, MergeResult } from "../workers/worktrees/merge";
import type { StandardSchema } from "./schema";

/** Names, ids, patterns or handles. Where this workflow has workers that match a wildcard, it means only those. */
export type Targets = string | Handle | (string | Handle)[];

export interface Herd {
  /** Starts a worker, and returns without waiting for the agent. */
  spawn(options: SpawnOptions): Promise<Handle>;
  /**
   * The results, in the order of the spawns, once all have ended. A failed task is a result too.
   * With no targets: what this scope has started, and no wait has given yet.
   */
  wait(targets?: Targets, options?: ResultOptions & { any?: boolean }): Promise<WorkerView[]>;
  /** One question to a headless worker, which is denied all that needs approval. Gives a value that fits the schema. */
  ask<T>(task: string, options: QuestionOptions & { schema: StandardSchema<T> }): Promise<T>;
  /** One question to a headless worker, which is denied all that needs approval. Gives its answer. */
  ask(task: string, options?: QuestionOptions): Promise<string>;
  /** Runs `body`, with the names that it gives nested under `name`. `body` is passed the scope's full name. */
  scope<T>(name: string, body: (scope: string) => T | Promise<T>, options?: ScopeOptions): Promise<T>;
  /** A handle on any worker, by its name or id. */
  get(name: string): Promise<Handle>;
  ls(pattern?: string, options?: ListOptions): Promise<WorkerView[]>;
  /** Stops workers and all under them. Gives those that were open. */
  kill(targets: Targets): Promise<WorkerView[]>;
  /** Lands finished workers' worktrees, oldest first. One that cannot land is a result too, and does not stop the rest. */
  merge(targets: Targets, options?: MergeOptions): Promise<MergeResult[]>;
  /** Reopens closed workers, and carries on with what was cut short. */
  resume(patterns: string | string[]): Promise<WorkerView[]>;
  /** Closes finished workers and forgets them. */
  rm(targets: Targets, options?: RemoveOptions): Promise<Removed[]>;
  /** Events from now on, until the loop is left. With `since: 0` past ones too; with `follow: false` only those. */
  events(options?: EventOptions): AsyncIterable<HerdEvent>;
  context(): Context;
  loop: Loops;
}

export interface Handle {
  /** The full name, with its scopes. */
  readonly name: string;
  readonly id: string;
  readonly cwd: string;
  /** A lasting folder for the worker's other output. */
  readonly dataDir: string;
  /** The result of the newest task that this workflow gave it. */
  wait(options?: ResultOptions): Promise<WorkerView>;
  /** A follow-up, or the answer that a paused task needs. Reopens a closed worker. */
  send(text: string, options?: SendOptions): Promise<Sent>;
  /** `allow`, `deny`, or the reply to a question. */
  answer(reply: string, options?: AnswerOptions): Promise<WorkerView>;
  /** For a dialog that herd can only show: keys such as `down` and `enter`. */
  pressKeys(keys: string[], options?: Pick<AnswerOptions, "expect">): Promise<WorkerView>;
  /** The conversation so far. */
  logs(): Promise<LogEntry[]>;
  /** The conversation as it goes, until the worker has nothing left to do. */
  follow(options?: { signal?: AbortSignal }): AsyncIterable<LogEntry>;
  lastResponse(): Promise<string>;
  /** What its tab shows. */
  screen(): Promise<string>;
  /** Brings its tab to the front. */
  attach(): Promise<void>;
  kill(): Promise<void>;
  /** What it has changed in its worktree, committed or not. */
  diff(options?: DiffOptions): Promise<Diff>;
  /** Lands its worktree. See `outcome` for whether that worked. */
  merge(options?: MergeOptions): Promise<MergeResult>;
}

export interface ResultOptions {
  /** Throws `timeout` after this long. The workers go on. */
  timeout?: Duration;
  signal?: AbortSignal;
  /**
   * When a worker is blocked, stalled or has a question: `throw` (the default) throws `attention`, `return` gives it
   * among the results so far, and `wait` goes on waiting while someone else deals with it.
   */
  onAttention?: "throw" | "return" | "wait";
}

export interface QuestionOptions extends AskOptions {
  /** With a schema: how often a misfit answer is sent back to the agent. The default is 2. */
  retries?: number;
}

export interface ScopeOptions {
  /** If the body throws, stop the workers that it started. */
  killOnThrow?: boolean;
}

export interface Context {
  /** What relative names nest under here, or "". */
  scope: string;
  /** The head or worker that this runs inside. */
  worker: { name: string; id: string; dataDir: string; head: boolean } | null;
  /** The run of a loop that this is part of. */
  loop: { name: string; run: number } | null;
  /** The workflow's own arguments. */
  args: string[];
  /** Whether this is `herd run --resume`. */
  resumed: boolean;
}

export interface Loops {
  create(options: LoopOptions): Promise<LoopView>;
  ls(): Promise<LoopView[]>;
  /** Newest first. */
  runs(name: string, options?: { limit?: number }): Promise<LoopRun[]>;
  /** Runs it now, and returns when the run has ended. Aborting stops the run. */
  run(name: string, options?: { signal?: AbortSignal }): Promise<LoopRun>;
  logs(name: string, options?: LoopLogOptions): Promise<string>;
  /** Ends its runs, with their processes and workers. */
  stop(name: string, options?: { run?: number }): Promise<LoopRun[]>;
  pause(name: string): Promise<LoopView>;
  resume(name: string): Promise<LoopView>;
  rm(name: string): Promise<void>;
}

export interface SdkError extends Error {
  readonly code: ErrorCode;
  /** The next step. */
  readonly hint: string;
  /** What the command would exit with. */
  readonly exitCode: number;
  /** From a wait: the workers that need attention, or that had not finished in time. */
  readonly workers?: WorkerView[];
}
