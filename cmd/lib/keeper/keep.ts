import { tryLock } from "../base/lock";
import { paneRefOf } from "../hosts/herdr/pane";
import { write } from "../store/db";
import type { Ending, Worker } from "../store/types";
import { getWorker, notePane, updateWorker } from "../store/workers";
import { startQueued } from "../workers/queue";
import { sweep } from "../workers/remove";
import { keeperLock } from "../workers/settle";
import { Keeper } from "./keeper";
import { logFault } from "./log";

/** The keeper before this one may still be ending its agent. */
const LOCK_MS = 8000;

/** Minds one launch of one worker, from its claim until its agent has gone. Returns why it ended. */
export async function keep(id: string, launch: number): Promise<Ending | null> {
  if (!awaitsKeeper(id, launch)) return null;
  using lock = tryLock(keeperLock(id), { waitMs: LOCK_MS });
  const worker = lock && claim(id, launch);
  if (!worker) return null;

  const fault = (error: unknown): void => logFault(id, error);
  process.on("uncaughtException", fault).on("unhandledRejection", fault);
  const keeper = new Keeper(worker, fault);
  const ending = await keeper.run();
  await startQueued().then(sweep).catch(fault);
  return ending;
}

function awaitsKeeper(id: string, launch: number): Worker | null {
  const worker = getWorker(id);
  return worker?.phase === "launching" && worker.launch === launch ? worker : null;
}

function claim(id: string, launch: number): Worker | null {
  return write(() => {
    const worker = awaitsKeeper(id, launch);
    const pane = worker?.host.type === "herdr" ? paneRefOf(process.env) : null;
    if (pane) notePane(id, pane);
    return (
      worker && updateWorker(id, { phase: "running", keeperPid: process.pid, pane, missedLaunches: 0, inTurn: false })
    );
  });
}
