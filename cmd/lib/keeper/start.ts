import { privateDir, readText } from "../base/files";
import { type Env, privatePath } from "../base/paths";
import { herdArgv } from "../base/self";
import type { Pane } from "../hosts/types";
import { commandOf } from "../kinds/child";
import { startHead } from "../kinds/claude/head";
import type { Agent, Kind, Launch } from "../kinds/types";
import { currentTask } from "../store/tasks";
import type { Worker } from "../store/types";
import { keeperSocket } from "../workers/keeper-line";
import { SYSTEM_PROMPT } from "../workers/spawn";
import { isActive } from "../workers/state";
import type { Conversation } from "./conversation";

/** Starts the worker's agent, with its waiting message if it has one. */
export function startAgent(worker: Worker, kind: Kind, env: Env, pane: Pane | null, conversation: Conversation): Agent {
  const { name, flags, cwd, session, transcript, reportPath, dataDir } = worker;
  // A task counts as delivered from the hand-over on, so what is sure to fail must do so before it.
  commandOf({ flags, env, cwd });
  if (!worker.head) privateDir(dataDir);
  const task = currentTask(worker.id);
  const launch: Launch = {
    ...{ name, flags, cwd, env, session, transcript, reportPath, dataDir, pane },
    system: readText(privatePath(worker.id, SYSTEM_PROMPT)),
    prompt: task && isActive(task) ? conversation.handOver(task) : null,
    privateDir: privatePath(worker.id),
    hookArgv: herdArgv("hook", "relay", keeperSocket(worker.id)),
  };
  return worker.head ? startHead(launch, conversation) : kind.start(launch, conversation);
}
