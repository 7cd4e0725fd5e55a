import { Terminal } from "@xterm/headless";
import { screenText } from "./screen.ts";

export interface TerminalOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  cols?: number;
  rows?: number;
}

export type Pty = ReturnType<typeof openTerminal>;

/** Runs `argv` as the session leader of a new pseudo-terminal, and keeps what it draws. */
export function openTerminal(argv: string[], { cwd, env, cols = 120, rows = 40 }: TerminalOptions) {
  const emulator = new Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
  const child = Bun.spawn(argv, { cwd, env, terminal: { cols, rows, data: (_, bytes) => emulator.write(bytes) } });
  const pty = child.terminal as Bun.Terminal;
  let title = "";

  function type(text: string) {
    if (!pty.closed) pty.write(text);
  }

  // Programs ask where the cursor is and what the terminal can do, and wait for the answer.
  emulator.onData(type);
  emulator.onTitleChange((text) => {
    title = text;
  });

  return {
    pid: child.pid,
    exited: child.exited,
    type,
    paste: (text: string) => type(emulator.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text),
    screen: (options?: { ansi?: boolean; rows?: number }) => screenText(emulator, options),
    title: () => title,
    resize(cols: number, rows: number) {
      emulator.resize(cols, rows);
      pty.resize(cols, rows);
    },
    /** Hangs up, as closing a terminal's window does. */
    close: () => pty.close(),
  };
}
