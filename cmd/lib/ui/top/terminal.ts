import { output } from "../print";

export interface Size {
  columns: number;
  rows: number;
}

export interface FullScreen extends Disposable {
  size(): Size;
  /** Writes only the lines that differ from those on show. None may be wider than the screen. */
  draw(lines: string[]): void;
  /** What Ctrl-Z does, which raw mode has turned into a key. */
  suspend(): void;
}

// The second screen, no cursor, no wrapping, and pasted text marked as such.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const LEAVE = "\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

/** Takes over the terminal until disposed. `stale` is called when all must be drawn again. */
export function fullScreen(stale: () => void): FullScreen {
  let shown: string[] = [];
  let entered = false;

  function forget(): void {
    shown = [];
    stale();
  }

  function enter(): void {
    process.stdin.setRawMode(true);
    output(ENTER);
    entered = true;
    forget();
  }

  function leave(): void {
    if (!entered) return;
    entered = false;
    try {
      output(LEAVE);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has hung up.
    }
  }

  function suspend(): void {
    leave();
    // Unlike SIGSTOP, this does nothing when there is no shell to continue the job.
    process.off("SIGTSTP", suspend).kill(0, "SIGTSTP");
    process.on("SIGTSTP", suspend);
    enter();
  }

  const size = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });
  const handlers = Object.entries({ exit: leave, SIGTSTP: suspend, SIGCONT: forget, SIGQUIT: () => process.exit(131) });
  for (const [event, handler] of handlers) process.on(event, handler);
  process.stdout.on("resize", forget);
  enter();

  return {
    size,
    suspend,
    draw(lines) {
      if (!entered) return;
      // Erasing from the last column would take that column's character with it.
      const erase = (line: string): string => (Bun.stringWidth(line) < size().columns ? "\x1b[K" : "");
      const changes = lines.map((line, row) => (line === shown[row] ? "" : `\x1b[${row + 1}H${line}${erase(line)}`));
      shown = lines;
      if (changes.some(Boolean)) output(`\x1b[?2026h${changes.join("")}\x1b[?2026l`);
    },
    [Symbol.dispose]() {
      for (const [event, handler] of handlers) process.off(event, handler);
      process.stdout.off("resize", forget);
      leave();
    },
  };
}
