import { asHerdError } from "../../base/errors";
import { privatePath } from "../../base/paths";
import { sizeOf, tail } from "../../base/tail";
import { lastLines } from "../../base/text";
import { herdrPane } from "../../hosts/herdr/pane";
import { kindOf } from "../../kinds";
import { SHELL_OUTPUT } from "../../kinds/shell";
import { followTranscript } from "../../kinds/transcript";
import { getText } from "../../store/tasks";
import type { Request } from "../../store/types";
import { getWorker } from "../../store/workers";
import { hasEnded, isPaused } from "../../workers/state";
import type { WorkerView } from "../../workers/view";
import { PLAIN } from "../colors";
import { withTildes } from "../home";
import { entryText } from "../transcript";
import type { Section } from "./text";

/** What the panel shows of one worker. */
export interface Detail {
  sections: Section[];
  /** Whether it grows at its end, which is then the part to show. */
  live?: boolean;
}

const MOST_CHARACTERS = 256 * 1024;
const SCREEN_LINES = 200;
const LOG_BYTES = 64 * 1024;

const ASKS = {
  permission: "It asks for permission to run:",
  question: "It asks:",
  dialog: "It shows a dialog, which you can answer in its tab:",
  draft: "A message waits until its input box is sent or cleared:",
};

/** All of a request, however long. */
export function requestSections({ type, summary, detail, options }: Request, screen: string | null): Section[] {
  const texts = [summary, detail ?? "", options.map((option) => `- ${option}`).join("\n")];
  return [
    { heading: ASKS[type], text: texts.filter(Boolean).join("\n"), as: "exact" },
    ...(screen ? [{ heading: "Its screen:", text: screen }] : []),
  ];
}

/** The start of a long text, and the command that gives all of it. */
export function bounded(section: Section, rest: string): Section[] {
  if (section.text.length <= MOST_CHARACTERS) return [section];
  return [
    { ...section, text: section.text.slice(0, MOST_CHARACTERS) },
    { heading: `That is only the start. For all of it: ${rest}`, text: "" },
  ];
}

/** Its requests, else its result, else its screen or its log, else its task. */
export async function detailOf(view: WorkerView): Promise<Detail> {
  if (view.requests) return { sections: view.requests.flatMap((request) => requestSections(request, view.screen)) };
  if (hasEnded(view) || isPaused(view)) return { sections: resultSections(view) };
  try {
    const live: Section = view.pane
      ? { text: lastLines(await herdrPane(view.pane).read("text"), SCREEN_LINES), as: "screen" }
      : { text: view.state === "queued" ? "" : logEnd(view) };
    if (live.text.trim()) return { sections: [live], live: true };
  } catch (error) {
    return { sections: [{ heading: "It cannot be seen just now:", text: asHerdError(error).message }] };
  }
  if (view.taskId === null) return { sections: [{ heading: "Its folder:", text: withTildes(view.cwd) }] };
  const task = { heading: "Its task:", text: getText(view.taskId, "task") ?? "" };
  return { sections: [{ text: view.detail ?? "" }, ...bounded(task, `herd ls /${view.name} --json`)] };
}

function resultSections({ name, taskId, detail, check, screen }: WorkerView): Section[] {
  const report = getText(taskId ?? 0, "report");
  const sections: Section[] = [{ text: detail ?? "" }];
  if (check?.passed === false)
    sections.push({ heading: "The check failed:", text: `$ ${check.command}\n${check.output}` });
  if (report?.trim())
    sections.push(...bounded({ heading: "Its report:", text: report }, `herd logs /${name} --report`));
  if (screen) sections.push({ heading: "Its screen:", text: screen, as: "screen" });
  return sections.some(({ text }) => text) ? sections : [{ heading: "It gave no output.", text: "" }];
}

function logEnd({ id, kind }: WorkerView): string {
  const { parse } = kindOf(kind);
  const path = parse ? getWorker(id)?.transcript : privatePath(id, SHELL_OUTPUT);
  if (!path) return "";
  if (!parse) return Buffer.concat([...tail(path, Math.max(0, sizeOf(path) - LOG_BYTES)).chunks()]).toString();
  // A transcript is mostly the agent's own bookkeeping.
  const entries = [...followTranscript(path, parse, Math.max(0, sizeOf(path) - 4 * LOG_BYTES))()];
  return entries.map((entry) => (entry.type === "usage" ? "" : entryText(entry, PLAIN))).join("");
}
