import { HerdError as BaseError } from "./base/errors";
import type { Dispatched, DispatchOptions } from "./dispatch";
import type { DispatchConfig } from "./dispatch/config";
import type { Herd, SdkError } from "./sdk/api";
import { sdk } from "./sdk/herd";

// `herd scaffold` writes its types from this file's exports, so each value needs its type spelled out.

export type { Duration } from "./base/duration";
export type { ErrorCode } from "./base/errors";
export type { Dispatched, DispatchOptions } from "./dispatch";
export type { DispatchConfig } from "./dispatch/config";
export type { Intent, Source } from "./dispatch/source";
export type { LoopView } from "./loops/list";
export type { LoopOptions } from "./loops/manage";
export type { LoopRun } from "./loops/records";
export type { Context, Handle, Herd, QuestionOptions, ResultOptions, ScopeOptions } from "./sdk/api";
export type { StandardSchema } from "./sdk/schema";
export type { HerdEvent } from "./store/types";
export type { LogEntry } from "./workers/logs";
export type { SpawnOptions } from "./workers/spawn";
export type { WorkerView } from "./workers/view";
export type { Diff } from "./workers/worktrees/diff";
export type { MergeResult } from "./workers/worktrees/merge";

export const herd: Herd = sdk;

/** Reads a workestrator.yaml. */
export const loadDispatchConfig: (file?: string) => Promise<DispatchConfig> = async (file) =>
  (await import("./dispatch/config")).loadDispatchConfig(file);

/** Works through pearscarf's intents until `signal` aborts or, with `once`, nothing is ready or running. */
export const dispatch: (config: DispatchConfig, options?: DispatchOptions) => Promise<Dispatched> = async (...given) =>
  (await import("./dispatch")).dispatch(...given);

export type HerdError = SdkError;

/** Throw one from a workflow, and `herd run` prints it and exits with its code. */
export const HerdError: new (code: SdkError["code"], message: string, hint: string) => SdkError = BaseError;
