// biome-ignore lint/suspicious/noControlCharactersInRegex: an SGR sequence starts with ESC
const SGR = /\u001b\[([\d;:]*)m/;

/** The plain lines of a screen that was read as ANSI. */
export function plainLines(screen: string): string[] {
  return Bun.stripANSI(screen)
    .split(/\r?\n/)
    .map((line) => line.replaceAll("\u00a0", " ").trimEnd());
}

/** The text of an ANSI line, less what is dim. Agents draw an empty input box's placeholder dim, and typed text not. */
export function undimmed(line: string): string {
  let dim = false;
  let text = "";
  for (const [index, part] of line.split(SGR).entries()) {
    if (index % 2 === 0) {
      text += dim ? " ".repeat(part.length) : part;
      continue;
    }
    for (const code of part.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, "colour").split(";")) {
      if (code === "2") dim = true;
      if (code === "" || code === "0" || code === "22") dim = false;
    }
  }
  return Bun.stripANSI(text).replaceAll("\u00a0", " ");
}

/** Text less its white space, which a terminal adds and drops as it wraps. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Whether an input box shows the end of `text`, or only the stub that an agent puts in place of a long paste. */
export function showsPaste(draft: string, text: string): boolean {
  return /^\[Pasted [^\]]*\]$/i.test(draft.trim()) || squeeze(text).endsWith(squeeze(draft));
}
