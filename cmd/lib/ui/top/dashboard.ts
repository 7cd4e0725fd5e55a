import { HerdError } from "../../base/errors";
import { interruption } from "../../base/interruption";
import { within } from "../../base/process";
import { alarm } from "../../base/watch";
import { listen } from "../../store/bells";
import { currentCaller } from "../../workers/caller";
import { list } from "../../workers/list";
import { settle } from "../../workers/settle";
import type { WorkerView } from "../../workers/view";
import { colors } from "../colors";
import { press } from "./commands";
import { detailOf } from "./detail";
import { frame } from "./frame";
import { readKeys } from "./keys";
import { arrange, sayError, selected, type Top } from "./state";
import { fullScreen } from "./terminal";

const TICK_MS = 1000;
/** The bell can be missed, so now and then all is read again. */
const REREAD_MS = 10_000;
const LEAST_PAUSE_MS = 50;
const LIVE_MS = 500;
const FINISH_MS = 2000;

/** Runs the dashboard until the person quits. It takes nobody's news: a head still gets what is read here. */
export async function dashboard(pattern: string | undefined, all: boolean): Promise<void> {
  const caller = currentCaller();
  const load = (all: boolean): Promise<WorkerView[]> => list(pattern, { all, texts: false, caller });
  const views = await load(all);
  const ended = Promise.withResolvers<void>();
  const [dirty, stored, focused] = [alarm(), alarm(), alarm()];
  let staleAt = 0;
  const top: Top = {
    ...{ caller, all, views, paint: colors(), filter: "", rows: [], cursor: 0, first: 0, page: 1 },
    ...{ detail: null, overlay: null, message: null, drafts: new Map(), pending: new Set() },
    shown: { requestId: undefined, since: 0 },
    redraw: dirty.ring,
    quit: ended.resolve,
    reload() {
      staleAt = 0;
      stored.ring();
    },
  };
  arrange(top);

  async function followStore(): Promise<void> {
    const started = performance.now();
    if (started < staleAt) await settle();
    else {
      staleAt = started + REREAD_MS;
      top.views = await load(top.all).catch(noneIfRemoved);
      arrange(top);
      dirty.ring();
    }
    // However large and busy the herd is, most of the time is left for the keys.
    await Bun.sleep(Math.min(TICK_MS, Math.max(LEAST_PAUSE_MS, 4 * (performance.now() - started))));
    await stored.sleep(TICK_MS);
  }

  let detailed: WorkerView | undefined;
  async function followSelection(): Promise<void> {
    const view = selected(top);
    const same = Bun.deepEquals(view, detailed);
    detailed = view;
    if (view && (!same || view.state === "working" || view.pane)) {
      // A herdr that hangs must not keep the next worker's request from the panel.
      const shown = detailOf(view).then((detail) => {
        if (detailed !== view && !Bun.deepEquals(view, detailed)) return;
        top.detail = { ...detail, id: view.id };
        const requestId = view.requests?.find(({ type }) => type === "permission")?.id;
        if (requestId !== top.shown.requestId) top.shown = { requestId, since: performance.now() };
        dirty.ring();
      });
      await within(LIVE_MS, shown);
    }
    await focused.sleep(LIVE_MS);
  }

  let running = true;
  async function repeat(step: () => Promise<void>): Promise<void> {
    while (running) {
      await step().catch((error) => {
        sayError(top, error);
        return Bun.sleep(TICK_MS);
      });
    }
  }

  {
    const signal = interruption();
    signal.addEventListener("abort", () => ended.reject(signal.reason));
    using _bell = listen(top.reload);
    using screen = fullScreen(dirty.ring);
    using _keys = readKeys((key) => {
      try {
        if (key.name === "ctrl-c") top.quit();
        else if (key.name === "ctrl-z") screen.suspend();
        else press(top, key);
        dirty.ring();
      } catch (error) {
        ended.reject(error);
      }
    });
    process.stdin.on("end", top.quit).on("error", top.quit);

    async function draw(): Promise<void> {
      while (running) {
        if (selected(top) !== detailed) focused.ring();
        // What the store can say of a new selection is there by then, so the panel is never blank for a frame.
        await new Promise(setImmediate);
        screen.draw(frame(top, screen.size()));
        await dirty.sleep(TICK_MS);
      }
    }

    try {
      await Promise.race([ended.promise, draw(), repeat(followStore), repeat(followSelection)]);
    } finally {
      running = false;
    }
  }
  top.overlay?.press({ name: "escape", text: "" });
  await within(FINISH_MS, Promise.all(top.pending));
}

/** The one worker that was asked for may be removed while it is on show. */
function noneIfRemoved(error: unknown): WorkerView[] {
  if (error instanceof HerdError && error.code === "not_found") return [];
  throw error;
}
