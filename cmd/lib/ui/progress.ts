import { fit } from "../base/text";
import { isTerminal } from "./colors";
import { output } from "./print";

/** The lines to show now. `spinner` is one character that turns, and `rows` how many lines there is room for. */
export type Lines = (frame: { spinner: string; rows: number }) => string[];

const TICK_MS = 150;
const MOST_ROWS = 20;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/**
 * Keeps `lines` up to date on stderr, if that is a terminal, and erases them when disposed. Print nothing until then.
 * The lines must be safe text. Work that ends before the first tick pays for nothing but a timer.
 */
export function liveLines(lines: Lines): Disposable {
  let shown: string[] = [];
  let ticks = 0;
  let wanted: boolean | undefined;

  function replace(next: string[]): void {
    if (Bun.deepEquals(next, shown)) return;
    // A terminal that was made narrower has wrapped the old lines.
    const rows = shown.reduce((sum, line) => sum + (Math.ceil(Bun.stringWidth(line) / size().columns) || 1), 0);
    // The cursor stays visible and below the lines, so there is nothing to restore after a signal.
    output(`\r${rows ? `\x1b[${rows}A` : ""}${next.map((line) => `${line}\x1b[K\n`).join("")}\x1b[J`, 2);
    shown = next;
  }

  function tick(): void {
    if (wanted === undefined) {
      wanted = process.env.TERM !== "dumb" && isTerminal(2) && isInForeground();
      process.once("SIGCONT", continued);
    }
    if (!wanted) return;
    const { columns, rows } = size();
    const all = lines({ spinner: SPINNER.charAt(ticks++ % SPINNER.length), rows });
    const kept = all.length > rows ? [...all.slice(0, rows - 1), `… and ${all.length - rows + 1} more`] : all;
    replace(kept.map((line) => fit(line, columns - 1)));
  }

  /** After Ctrl-Z the shell has written below the lines, and the job may now be in the background. */
  function continued(): void {
    shown = [];
    wanted = undefined;
  }

  function quietly(draw: () => void): void {
    try {
      draw();
    } catch {
      // The terminal has gone, and the work matters more than its display.
      clearInterval(timer);
    }
  }

  const timer = setInterval(quietly, TICK_MS, tick).unref();
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      if (wanted !== undefined) process.off("SIGCONT", continued);
      quietly(() => replace([]));
    },
  };
}

function size(): { columns: number; rows: number } {
  const { columns, rows } = process.stderr;
  return { columns: columns || 80, rows: Math.max(1, Math.min(MOST_ROWS, (rows || 24) - 2)) };
}

/** A job in the background would draw over the shell's prompt. */
function isInForeground(): boolean {
  const ps = Bun.which("ps");
  if (!ps) return true;
  return Bun.spawnSync([ps, "-o", "stat=", "-p", String(process.pid)]).stdout.includes("+");
}
