import { alreadyAnswered } from "../../kinds/requests";
import { currentTask } from "../../store/tasks";
import { answer } from "../../workers/answer";
import type { WorkerView } from "../../workers/view";
import { withTildes } from "../home";
import { requestSections } from "./detail";
import { hints, pager, prompt } from "./overlays";
import { type Overlay, perform, say, type Top } from "./state";

export type OpenRequest = NonNullable<WorkerView["requests"]>[number];

/** A request that has only just taken the panel is not the one that the person had decided on. */
const NOTICE_MS = 700;

/** Shows all of one request, and never another. `y` allows it, once its end has been on the screen. */
export function review(top: Top, view: WorkerView, request: OpenRequest): Overlay {
  const { paint } = top;
  const sections = [
    ...requestSections(request, view.screen),
    { heading: "In the folder:", text: withTildes(view.cwd) },
  ];
  const page = pager(top, view.name, () => ({ sections }));
  const noticedAt = (top.shown.requestId === request.id ? top.shown.since : performance.now()) + NOTICE_MS;
  setTimeout(top.redraw, noticedAt - performance.now() + 10);
  let offered = false;
  return {
    body: page.body,
    footer(columns) {
      if (!isOpen(view, request)) return `${paint.red("This request is no longer open.")}  ${page.footer(columns)}`;
      offered = page.wasRead() && performance.now() >= noticedAt;
      const why = page.wasRead() ? "This request is new." : "Read to the end to allow it.";
      const allow = offered ? hints([["y", "allow"]], paint) : paint.yellow(why);
      return `${allow}  ${hints([["n", "deny"]], paint)}  ${page.footer(columns)}`;
    },
    press(key) {
      if (key.name === "n") top.overlay = denial(top, view, request);
      else if (key.name !== "y") page.press(key);
      else if (offered) {
        top.overlay = null;
        perform(top, () => respond(top, view, request, "allow").then(() => `Allowed the request of ${view.name}.`));
      }
    },
  };
}

export function denial(top: Top, view: WorkerView, request: OpenRequest): Overlay {
  const deny = (why: string): Promise<string> =>
    respond(top, view, request, "deny", why.trim() || undefined).then(() => `Denied the request of ${view.name}.`);
  return prompt(top, { label: `Deny ${view.name}. Why (optional):`, submit: (why) => perform(top, () => deny(why)) });
}

export async function respond(
  top: Top,
  view: WorkerView,
  request: OpenRequest,
  reply: string,
  message?: string,
): Promise<void> {
  // `answer` would refuse too, but in words about a flag that nobody typed here.
  if (!isOpen(view, request)) throw alreadyAnswered(view.name);
  say(top, `Answering ${view.name}…`);
  await answer(view.id, reply, { expect: request.expect, message, caller: top.caller });
}

function isOpen(view: WorkerView, request: OpenRequest): boolean {
  return currentTask(view.id)?.requests.some(({ id }) => id === request.id) ?? false;
}
