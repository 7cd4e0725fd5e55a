import type { Colors } from "picocolors/types";
import { EXIT_CODES } from "../base/errors";
import { plural, safeText, visibleText } from "../base/text";
import type { Changes } from "../store/types";
import { nameIn } from "../workers/names";
import { answerCommands, describeRequest } from "../workers/quote";
import { hasEnded, needsAttention } from "../workers/state";
import type { WorkerView } from "../workers/view";
import type { Waited } from "../workers/wait";
import type { Saved } from "../workers/worktrees/release";
import { colors } from "./colors";
import { note, outputLine, print } from "./print";
import { doing, elapsed, stateLabel, tokenCount } from "./workers";

/** Claude Code cuts a command's output at 30,000 characters. Results share a little less than that. */
const ALL_CHARACTERS = 24_000;
const LEAST_CHARACTERS = 1500;
const CUT_REASONS = new Set(["exited", "lost"]);

/** Prints what a wait found, and only then marks it read. Returns the exit code. */
export function printWaited(waited: Waited, options: { json: boolean; scope: string; withPending: boolean }): number {
  const { results, pending, timedOut } = waited;
  if (options.json) {
    print(options.withPending || timedOut ? [...results, ...pending] : results, { json: true, as: String });
  } else {
    const paint = colors();
    const room = Math.max(LEAST_CHARACTERS, Math.floor(ALL_CHARACTERS / results.length));
    outputLine(results.map((view) => resultText(view, nameIn(options.scope, view.name), room, paint)).join("\n\n"));
    if (pending.length > 0)
      note(`${results.length > 0 ? "\n" : ""}${timedOut ? "Timed out. " : ""}Not finished: ${namesOf(pending)}`);
    else if (results.length === 0) note("Nothing of yours is running, and there is no unread result.");
  }
  waited.markRead();
  if (results.some((view) => needsAttention(view) || view.requests)) return EXIT_CODES.attention;
  if (timedOut) return EXIT_CODES.timeout;
  return results.some(({ state }) => state === "failed") ? EXIT_CODES.failed : 0;
}

function namesOf(views: WorkerView[]): string {
  const named = views
    .slice(0, 20)
    .map((view) => `${view.name} (${view.state === "queued" ? `queued: ${doing(view)}` : view.state})`);
  return named.join(", ") + (views.length > 20 ? `, and ${views.length - 20} more` : "");
}

/** Every line that a worker had a hand in starts with a bar, so that none can pass for one of herd's. */
export function quoted(text: string, paint: Colors): string {
  return safeText(text).trimEnd().replace(/^/gm, paint.dim("│ "));
}

export function changesText({ files, added, removed }: Changes): string {
  return `${plural(files, "file")}, +${added} -${removed}`;
}

export function savedText({ ref, path, restore }: Saved): string {
  return ref ? `What had not landed is saved. Get it back with: ${restore}` : `Its worktree and branch stay: ${path}`;
}

function resultText(view: WorkerView, name: string, room: number, paint: Colors): string {
  const tokens = tokenCount(view);
  const facts = [view.kind, elapsed(view), tokens && `${tokens} tokens`].filter(Boolean).join(", ");
  const lines = [`${paint.bold(`== ${view.name}:`)} ${stateLabel(view, paint)} ${paint.dim(`[${facts}]`)}`];
  if (view.detail) lines.push(quoted(view.detail, paint));
  if (view.report?.trim()) {
    const rest = `herd logs ${view.id} --report --task ${view.taskId}`;
    lines.push(...(view.detail ? ["Its report:"] : []), ...bounded(view.report, room, rest, paint));
  } else if (view.state === "done") lines.push("(no output)");
  if (view.check && view.check.passed !== null) {
    const { passed, attempts, limit } = view.check;
    lines.push(
      hasEnded(view)
        ? `The check ${passed ? "passed" : "failed"}, after ${plural(attempts, "attempt")}.`
        : `It has used ${attempts} of its ${limit} attempts at the check.`,
    );
    if (view.reason === "check") lines.push(quoted(`$ ${view.check.command}\n${view.check.output}`, paint));
  }
  if (view.changes) {
    const where = view.worktree ? ` on ${view.worktree.branch}` : "";
    lines.push(
      view.changes.files > 0 ? `Changed ${changesText(view.changes)}${where}: herd diff ${name}` : "Changed no file.",
    );
  }
  for (const request of view.requests ?? []) {
    const shown =
      view.screen ??
      visibleText(
        [request.summary, request.detail, ...request.options.map((each) => `- ${each}`)].filter(Boolean).join("\n"),
      );
    lines.push(
      request.type === "draft"
        ? `It ${describeRequest(request)}. The message follows once that is sent or cleared.`
        : ASKS[request.type],
    );
    if (request.type !== "draft") lines.push(...bounded(shown, room, `herd ls ${name} --json`, paint));
    lines.push(...answerCommands(name, request).map((command) => `  ${command}`));
  }
  if (view.screen && !view.requests) lines.push("Its screen:", quoted(view.screen, paint));
  return [...lines, ...nextStep(view, name)].join("\n");
}

const ASKS = { permission: "It asks for permission to run:", question: "It asks:", dialog: "It shows a dialog:" };

function nextStep(view: WorkerView, name: string): string[] {
  if (view.requests) return [];
  if (view.state === "question") return [`Answer it: herd send ${name} '<answer>'`];
  if (view.state === "stalled")
    return [`See why: herd logs ${name}   Go on: herd send ${name} '<message>'   Give up: herd kill ${name}`];
  return CUT_REASONS.has(view.reason ?? "") ? [`Once the cause is gone: herd resume ${name}`] : [];
}

/** The start and the end of a long text, as a report's conclusion and a command's error both come last. */
function bounded(text: string, room: number, rest: string, paint: Colors): string[] {
  if (text.length <= room) return [quoted(text, paint)];
  const start = text.slice(0, room * 0.75).replace(/(?<=\S)\n[^\n]*$/, "");
  const end = text.slice(-room * 0.25).replace(/^[^\n]*\n(?=\s*\S)/, "");
  let lines = 0;
  for (
    let at = text.indexOf("\n", start.length + 1);
    at >= 0 && at < text.length - end.length;
    at = text.indexOf("\n", at + 1)
  )
    lines++;
  const more =
    lines > 0 ? plural(lines, "more line") : plural(text.length - start.length - end.length, "more character");
  return [quoted(start, paint), `… ${more}: ${rest}`, quoted(end, paint)];
}
