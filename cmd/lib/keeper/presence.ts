import { oneLine } from "../base/text";
import type { Pane } from "../hosts/types";
import type { Task, Worker } from "../store/types";
import { updateWorker } from "../store/workers";
import { describeRequest } from "../workers/quote";
import { isPaused } from "../workers/state";

/** `herd-up` waits for its head's name. Nobody waits for a worker's, and asking takes time from a starting agent. */
const NAMING_PAUSE_MS = { head: 100, worker: 400 };

/** Names the agent as soon as herdr has found it, so that `herdr agent prompt <name>` reaches it. */
export async function nameAgent(worker: Worker, pane: Pane): Promise<void> {
  const name = worker.name.replaceAll("/", "-").replace(/^(?=\d)/, "w");
  const names = [name.slice(0, 32), `${name.slice(0, 23)}-${worker.id}`];
  // herdr finds a known agent within a second or so. One that it does not know is not worth asking about for ever.
  for (let tries = 1; tries <= 45; tries++) {
    await Bun.sleep(NAMING_PAUSE_MS[worker.head ? "head" : "worker"] * Math.ceil(tries / 15) ** 2);
    const agentName = await pane.nameAgent(names);
    if (agentName) return void updateWorker(worker.id, { agentName });
  }
}

/** Shows a task's state in herdr's sidebar, and raises one notification for each need of a person. */
export function presenter(worker: Worker, pane: Pane): (task: Task, agentName: string | null) => Promise<void> {
  let shown = "";
  let notified = "";
  return async (task, agentName) => {
    // herdr drops what it was told about a pane when it finds the agent there.
    const label = `${task.id} ${task.state} ${agentName}`;
    if (label !== shown) {
      shown = label;
      await pane.label(task.title, worker.kind, task.state);
    }
    const request = task.requests.at(-1);
    const need = request?.id ?? (isPaused(task) ? `${task.id} ${task.news}` : notified);
    if (need === notified) return;
    notified = need;
    const what = request ? describeRequest(request) : task.state === "question" ? "has a question" : "has stalled";
    await pane.notify(`${worker.name} needs you`, oneLine(`${worker.name} ${what}`, 240));
  };
}
