import { asHerdError } from "../../base/errors";
import { plural } from "../../base/text";
import { attach } from "../../workers/attach";
import { kill } from "../../workers/kill";
import { send } from "../../workers/send";
import type { WorkerView } from "../../workers/view";
import { diff } from "../../workers/worktrees/diff";
import { table } from "../table";
import { bounded } from "./detail";
import { type Key, moved } from "./keys";
import { confirm, pager, prompt } from "./overlays";
import { denial, respond, review } from "./review";
import { arrange, type Overlay, perform, say, selected, type Top } from "./state";
import type { Section } from "./text";
import { needsPerson } from "./tree";

const HELP = [
  ["↑ ↓ j k", "Move; also PgUp, PgDn, g and G"],
  ["tab", "Move to the next worker that needs you (marked !)"],
  ["/", "Filter by name, state, kind, branch or task; esc clears it"],
  ["c", "Show or hide closed workers"],
  ["enter", "Read the panel on the whole screen"],
  ["t", "Go to its herdr tab"],
  ["a", "Allow: read all of its request, then press y"],
  ["n", "Deny its request, with a reason if you like"],
  ["s", "Send it a follow-up, or the answer to its question"],
  ["d", "See its diff"],
  ["x", "Kill it and those under it, after asking"],
  ["?", "This help"],
  ["q", "Quit; the workers go on"],
];

const ON_LIST: Record<string, (top: Top) => void> = {
  q: (top) => top.quit(),
  escape: (top) => filterBy(top, ""),
  "/"(top) {
    const changed = (text: string): void => filterBy(top, text);
    top.overlay = prompt(top, { label: "Filter:", text: top.filter, changed, cancel: () => changed("") });
  },
  "?"(top) {
    top.overlay = pager(top, "Keys", () => ({ sections: [{ text: table(HELP), as: "own" }] }));
  },
  c(top) {
    top.all = !top.all;
    top.reload();
  },
  tab(top) {
    const waiting = top.rows.flatMap(({ view }, index) => (needsPerson(view) ? [index] : []));
    top.cursor = waiting.find((index) => index > top.cursor) ?? waiting[0] ?? top.cursor;
    if (waiting.length === 0) say(top, "Nobody here needs you.");
  },
};

// Workers go by id, as a name may pass to a new worker at any moment.
const ON_WORKER: Record<string, (top: Top, view: WorkerView) => void> = {
  return(top, { id, name }) {
    let detail = null as Top["detail"];
    top.overlay = pager(top, name, () => {
      if (top.detail?.id === id) detail = top.detail;
      return detail ?? { sections: [] };
    });
  },
  t: (top, { id, name }) =>
    perform(top, async () => {
      const { inside } = await attach(id, { caller: top.caller });
      return inside ? null : `herdr now shows the tab "${name}". Run \`herdr\` to get there.`;
    }),
  a(top, view) {
    const request = view.requests?.find(({ type }) => type === "permission");
    if (request) top.overlay = review(top, view, request);
    else say(top, nothingTo("allow", view));
  },
  n(top, view) {
    const request = view.requests?.find(({ type }) => type === "permission" || type === "question");
    if (request) top.overlay = denial(top, view, request);
    else say(top, nothingTo("deny", view));
  },
  s(top, view) {
    if (view.head) say(top, `${view.name} is a head, which herd never types at. Press t to go to its tab.`);
    else top.overlay = composer(top, view);
  },
  d: showDiff,
  x: (top, { id, name }) =>
    perform(top, async () => {
      let open = 0;
      const stopped = await kill([id], {
        caller: top.caller,
        async confirm(workers) {
          open = workers.length;
          const under = workers.filter((worker) => worker.id !== id).length;
          return open > 0 && confirm(top, `Kill ${name}${under ? ` and ${plural(under, "worker")} under it` : ""}?`);
        },
      });
      if (open === 0) return `${name} is already closed.`;
      return stopped.length > 0 ? `Killed ${name}. To reopen it: herd resume /${name}` : null;
    }),
};

export function press(top: Top, key: Key): void {
  top.message = null;
  if (top.overlay) top.overlay.press(key);
  else pressOnList(top, key);
}

function pressOnList(top: Top, key: Key): void {
  const view = selected(top);
  top.cursor = moved(key, top.cursor, top.rows.length - 1, top.page) ?? top.cursor;
  ON_LIST[key.name]?.(top);
  if (view) ON_WORKER[key.name]?.(top, view);
}

function filterBy(top: Top, text: string): void {
  top.filter = text;
  arrange(top);
}

function nothingTo(verb: string, view: WorkerView): string {
  const asks = view.state === "question" || view.requests?.some(({ type }) => type === "question");
  const instead = asks ? " Press s to answer its question." : view.requests ? " Press t to go to its tab." : "";
  return `${view.name} has no request to ${verb}.${instead}`;
}

function showDiff(top: Top, { id, name }: WorkerView): void {
  let sections: Section[] = [{ heading: "Comparing…", text: "" }];
  top.overlay = pager(top, `${name}: diff`, () => ({ sections }));
  perform(top, async () => {
    try {
      const { patch, changes } = await diff(id, { caller: top.caller });
      const heading = `${plural(changes.files, "file")} changed`;
      sections = bounded({ heading, text: patch ?? "", as: "diff" }, `herd diff /${name}`);
    } catch (error) {
      const { message, hint } = asHerdError(error);
      sections = [{ text: `${message}\n${hint}`, as: "own" }];
    }
    return null;
  });
}

function composer(top: Top, view: WorkerView): Overlay {
  const { id, name } = view;
  const question = view.requests?.find(({ type }) => type === "question");

  async function deliver(text: string): Promise<string> {
    if (question) return respond(top, view, question, text).then(() => `Answered ${name}.`);
    say(top, `Sending to ${name}…`);
    const { delivery } = await send(id, text, { caller: top.caller });
    if (delivery === "unknown") return `Nothing shows that ${name} got it. Do not send it again: it may arrive yet.`;
    return delivery === "queued" ? `Queued for ${name}.` : `Sent to ${name}.`;
  }

  return prompt(top, {
    label: question || view.state === "question" ? `Answer ${name}:` : `Send to ${name}:`,
    text: top.drafts.get(id),
    changed: (text) => top.drafts.set(id, text),
    submit(text) {
      if (text.trim() === "") return;
      top.drafts.delete(id);
      perform(top, () =>
        deliver(text).catch((error) => {
          top.drafts.set(id, text);
          throw error;
        }),
      );
    },
  });
}
