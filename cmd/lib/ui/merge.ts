import type { Colors } from "picocolors/types";
import { oneLine, safeText } from "../base/text";
import { type MergeProgress, type MergeResult, wasSkipped } from "../workers/worktrees/merge";
import { colors } from "./colors";
import { liveLines } from "./progress";
import { changesText, quoted, savedText } from "./results";
import { table } from "./table";

const LISTED_FILES = 20;

const STEPS = {
  waiting: "waiting",
  merging: "merging",
  checking: "running its check",
  removing: "removing its worktree",
};

/** A live line for each worker, until disposed. */
export function mergeProgress(): Disposable & { onProgress(progress: MergeProgress): void } {
  const workers = new Map<string, MergeProgress>();
  const live = liveLines(({ spinner, rows }) => {
    const paint = colors(2);
    const all = [...workers.values()];
    // In a long list, the one under way stays in sight.
    const first = Math.min(all.findIndex(({ result }) => !result) - 1, all.length - rows);
    const cells = all.slice(Math.max(0, first)).map(({ name, step, result }) => {
      if (step !== "finished") return [step === "waiting" ? " " : paint.cyan(spinner), name, paint.dim(STEPS[step])];
      const skipped = result !== null && wasSkipped(result);
      return [skipped ? paint.yellow("✗") : paint.green("✓"), name, result?.outcome ?? ""];
    });
    return table(cells).split("\n");
  });
  return { ...live, onProgress: (progress) => void workers.set(progress.id, progress) };
}

export function mergeText(results: MergeResult[], dryRun: boolean): string {
  const paint = colors();
  return results.flatMap((result) => resultLines(result, dryRun, paint)).join("\n");
}

function resultLines(result: MergeResult, dryRun: boolean, paint: Colors): string[] {
  const { name, files, output, next, saved } = result;
  const lines = [`${paint.bold(`${name}:`)} ${verdict(result, dryRun, paint)}`];
  const more = files.length > LISTED_FILES ? [`and ${files.length - LISTED_FILES} more`] : [];
  const listed = [...files.slice(0, LISTED_FILES).map((file) => oneLine(file, 200)), ...more];
  for (const text of [listed.join("\n"), output]) if (text) lines.push(quoted(text, paint));
  for (const text of [next, saved && savedText(saved)]) if (text) lines.push(`  ${safeText(text)}`);
  return lines;
}

function verdict(result: MergeResult, dryRun: boolean, paint: Colors): string {
  const { target, commit, changes, checked } = result;
  const detail = safeText(result.detail ?? "");
  if (wasSkipped(result)) return `${paint.yellow(dryRun ? "would be skipped" : "skipped")}. ${detail}`;
  if (!changes) return `nothing to land. ${detail}`.trimEnd();
  const where = `on ${safeText(target ?? "")}${commit ? ` as ${commit.slice(0, 7)}` : ""}`;
  const facts = `${changesText(changes)}${checked ? ", check passed" : ""}`;
  return `${paint.green(dryRun ? "would land" : "landed")} ${where} (${facts}). ${detail}`.trimEnd();
}
