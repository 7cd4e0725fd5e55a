import { HerdError } from "../base/errors";
import { existingDirectory } from "../base/paths";
import { projectOf } from "../base/project";
import { findHost } from "../hosts";
import { paneRefOf } from "../hosts/herdr/pane";
import { focusTab } from "../hosts/herdr/tabs";
import { checkedConfig, configuredKind } from "../kinds";
import { commandOf } from "../kinds/child";
import { ALL_COMMANDS } from "../kinds/claude/head";
import { write } from "../store/db";
import { addEvent, eventsAfter, lastEventSeq } from "../store/events";
import type { Worker } from "../store/types";
import { getWorker, insertWorker, keptWorkers, workerNamed } from "../store/workers";
import { type CallerOption, currentCaller, isWorker } from "./caller";
import { newWorker } from "./create";
import { saveEnvironment } from "./environment";
import { flagsFor } from "./flags";
import { numberedName, randomId } from "./names";
import { launch, markLaunching } from "./queue";
import { settle, watchStore } from "./settle";

export interface HeadOptions {
  dir?: string;
  /** Lets the head run every herd command without asking. */
  autonomous?: boolean;
  /** For Claude Code. */
  args?: string[];
}

export interface OpenedHead {
  /** If its host is `terminal` and it is new, the caller must now be its keeper. */
  head: Worker;
  existing: boolean;
  /** Whether the caller is in the head's herdr. */
  inside: boolean;
}

/** herdr finds an agent in about a second. Until it has a name, `herdr agent prompt` cannot reach it. */
const NAMING_MS = 10_000;

/** Opens the project's head, or focuses the one that is open. */
export async function openHead(options: HeadOptions & CallerOption = {}): Promise<OpenedHead> {
  const { caller = currentCaller() } = options;
  if (isWorker(caller))
    throw new HerdError("conflict", "A worker cannot open a head.", "Do your task, and write your report.");
  const cwd = existingDirectory(options.dir ?? ".", caller.cwd);
  const project = projectOf(cwd);
  const config = checkedConfig();
  const allow = options.autonomous ? ALL_COMMANDS : [];
  const flags = flagsFor(configuredKind("claude", config), { args: options.args ?? [], allow, gc: "never" }, config);
  commandOf({ flags, env: caller.env, cwd });
  const [found] = await Promise.all([findHost(caller.env), settle()]);
  const host = found.type === "herdr" ? found : ({ type: "terminal" } as const);
  const since = lastEventSeq();

  const { head, existing } = write(() => {
    const open = keptWorkers().find((worker) => worker.head && worker.project === project);
    if (open) return { head: open, existing: true };
    const isTaken = (name: string): boolean => (workerNamed(name)?.phase ?? "closed") !== "closed";
    const name = isTaken("head") ? numberedName("head", isTaken) : "head";
    const fields = { id: randomId(), name, kind: "claude", cwd, project, flags, host, reportPath: "" };
    // A restarted herdr may have brought the last head's tab back as a bare shell, which this one then replaces.
    const panes = workerNamed(name)?.panes;
    const worker = newWorker({ ...fields, head: true, depth: 0, parent: null, panes }, caller);
    saveEnvironment(worker.id, caller.env);
    insertWorker(worker);
    addEvent(worker, "spawned", { kind: worker.kind, cwd });
    return { head: markLaunching(worker), existing: false };
  });
  const inside = head.host.type === "herdr" && paneRefOf(caller.env)?.socket === head.host.socket;
  if (existing && head.pane) await focusTab(head.pane);
  if (existing || host.type === "terminal") return { head, existing, inside };

  await launch(head, true);
  const named = await watchStore(
    () => {
      const now = getWorker(head.id);
      return now && (now.agentName || now.phase === "closed") ? now : undefined;
    },
    { timeoutMs: NAMING_MS },
  );
  if (named?.phase !== "closed") return { head: named ?? head, existing, inside };
  const detail = eventsAfter(since).findLast(({ id, event }) => id === head.id && event === "closed")?.detail;
  throw new HerdError(
    "environment",
    `The head did not start. ${detail ?? ""}`.trim(),
    "Check that `claude` runs in that folder, with those arguments.",
  );
}
