import { dirname } from "node:path";
import { messageOf } from "../base/errors";
import { projectOf } from "../base/project";
import { safeText } from "../base/text";
import { write } from "../store/db";
import { type Records, records } from "../store/records";
import type { Caller } from "../workers/caller";
import { randomId } from "../workers/names";
import type { DispatchConfig } from "./config";
import { appendEvent, type Subject } from "./events";
import { redact, withoutKey } from "./secret";
import type { Source } from "./source";

type Level = "debug" | "info" | "warn" | "error";

/** `console` is one. */
export type Logger = Record<Level, (message: string) => void>;

/** An intent in this dispatcher's care, from its claim to its closing event. It outlives the process. */
export interface Run {
  subject: Subject;
  role: string;
  /** Null while it waits for its next attempt. */
  workerId: string | null;
  /** Counts from 1. */
  attempt: number;
  /** When that attempt is due, or began. */
  at: number;
  /** How many entries of the worker's transcript have become events. */
  echoed: number;
}

/** What a coordinator had before it when it last ran. */
export interface Wake {
  at: number;
  children: number;
  done: number;
  /** Wakes in a row with no child newly done. */
  fruitless: number;
}

export interface Context {
  config: DispatchConfig;
  source: Source;
  caller: Caller;
  /** What tells this dispatcher's claims from those of others. */
  id: string;
  runs: Records<Run>;
  wakes: Records<Wake>;
  log(level: Level, message: string): void;
  emit(event: string, fields: object): void;
  /** What has ended since this process started. */
  tally: { completed: number; failed: number; gaveUpInARow: number; gaveUpAt: number };
}

export function newContext(config: DispatchConfig, source: Source, logger?: Logger): Context {
  const owner = `dispatch:${config.path}`;
  const cwd = dirname(config.path);
  const key = config.pearscarf.apiKey;
  const log: Context["log"] = (level, message) => logger?.[level](safeText(redact(message, key)));
  for (const warning of config.warnings) log("warn", warning);
  return {
    config,
    source,
    caller: { owner, project: projectOf(cwd), cwd, env: withoutKey(process.env, key), scope: "", agent: null },
    id: lastingId(config.path),
    runs: records(`${owner}:runs`),
    wakes: records(`${owner}:wakes`),
    log,
    emit(event, fields) {
      try {
        appendEvent(config, event, fields);
      } catch (error) {
        log("error", `The event ${event} could not be written: ${messageOf(error)}`);
      }
    },
    tally: { completed: 0, failed: 0, gaveUpInARow: 0, gaveUpAt: 0 },
  };
}

/** Random, as two containers can have the same host name and paths. */
function lastingId(path: string): string {
  const ids = records<string>("dispatchers");
  return write(() => {
    const id = ids.get(path) ?? randomId();
    ids.set(path, id);
    return id;
  });
}
