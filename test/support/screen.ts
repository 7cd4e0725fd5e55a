import type { IBufferCell, IBufferLine, Terminal } from "@xterm/headless";

/** The rows on show, or the last `rows` with scrollback, less trailing blanks. */
export function screenText(screen: Terminal, { ansi = false, rows = screen.rows } = {}): string {
  const buffer = screen.buffer.active;
  const lines: string[] = [];
  for (let y = Math.max(0, buffer.length - rows); y < buffer.length; y++) {
    const line = buffer.getLine(y) as IBufferLine;
    lines.push(ansi ? styledLine(line) : line.translateToString().trimEnd());
  }
  while (lines.at(-1) === "") lines.pop();
  return ansi ? lines.join("\r\n") : lines.map((line) => `${line}\n`).join("");
}

const RESET = "\x1b[0m";

function styledLine(line: IBufferLine): string {
  let text = "";
  let current = "";
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x) as IBufferCell;
    if (cell.getWidth() === 0) continue;
    const style = styleOf(cell);
    if (style !== current) text += RESET + style;
    current = style;
    text += cell.getChars() || " ";
  }
  return current ? text + RESET : text.trimEnd();
}

function styleOf(cell: IBufferCell): string {
  const codes = [
    cell.isBold() && "1",
    cell.isDim() && "2",
    cell.isItalic() && "3",
    cell.isUnderline() && "4",
    cell.isInverse() && "7",
    cell.isStrikethrough() && "9",
    !cell.isFgDefault() && `38;${colour(cell.getFgColor(), cell.isFgRGB())}`,
    !cell.isBgDefault() && `48;${colour(cell.getBgColor(), cell.isBgRGB())}`,
  ];
  return codes.map((code) => (code ? `\x1b[${code}m` : "")).join("");
}

const colour = (value: number, rgb: boolean) =>
  rgb ? `2;${value >> 16};${(value >> 8) & 255};${value & 255}` : `5;${value}`;
