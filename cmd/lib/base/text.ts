// Control characters but for tab and newline, and the marks that reorder text on screen.
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot move the cursor, recolour or retitle a terminal. */
export function safeText(text: string): string {
  return Bun.stripANSI(text)
    .replace(/\r+\n?/g, "\n")
    .replace(UNSAFE, "");
}

/** Like `safeText`, but nothing is hidden: for a command that someone is about to approve. */
export function visibleText(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Safe text on one line of at most `width` columns. */
export function oneLine(text: string, width: number): string {
  const line = safeText(text.trimStart().slice(0, width * 8))
    .replace(/\s+/g, " ")
    .trim();
  return fit(line, width);
}

/** The line, cut with an ellipsis if it is wider than `width` columns. */
export function fit(line: string, width: number): string {
  if (Bun.stringWidth(line) <= width) return line;
  // With some emoji, sliceAnsi keeps more columns than it is asked for.
  for (let end = width - 1; end >= 0; end--) {
    const cut = Bun.sliceAnsi(line, 0, end);
    if (Bun.stringWidth(cut) < width) return `${cut}…`;
  }
  return "";
}

/** The end of a program's output: at most `lines` lines and 200 characters for each. */
export function lastLines(text: string, lines: number): string {
  return safeText(text.trimEnd().slice(-lines * 200))
    .split("\n")
    .slice(-lines)
    .join("\n")
    .replace(/\n\s*\n(\s*\n)+/g, "\n\n")
    .replace(/^\s*\n/, "");
}

/** One word of a POSIX shell command. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
