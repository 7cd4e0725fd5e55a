import { sizeOf } from "../../base/tail";
import { followTranscript } from "../transcript";
import type { Entry, Launch, Listener } from "../types";
import { findTranscript } from "./home";
import { type Line, parse } from "./transcript";

export interface Session {
  /** Names the conversation, which changes at `/clear`. */
  is(id: string, transcript?: string): void;
  catchUp(): void;
}

/**
 * Passes a conversation's id and transcript to the listener, once Claude has stored something to resume.
 * `observe` sees each new line first.
 */
export function trackSession(
  launch: Launch,
  listener: Listener,
  observe?: (line: Line, entries: Entry[]) => void,
): Session {
  const observed = (record: unknown): Entry[] => {
    const entries = parse(record);
    observe?.(record as Line, entries);
    return entries;
  };
  let id = launch.session;
  let path = launch.transcript;
  let read = path ? followTranscript(path, observed, sizeOf(path)) : null;
  return {
    is(session, transcript) {
      if (session === id) return;
      [id, path, read] = [session, transcript ?? null, null];
    },
    catchUp() {
      if (id && !read) {
        path ??= findTranscript(id, launch.cwd, launch.env);
        if (!path || sizeOf(path) === 0) return;
        listener.session(id, path);
        read = followTranscript(path, observed);
      }
      if (read) listener.entries([...read()]);
    },
  };
}
