import { fit } from "../base/text";

/** Rows in aligned columns, with colours and wide characters allowed for. Lines are cut to `width`. */
export function table(rows: string[][], width = Infinity): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  // A column that is empty throughout would only leave a gap.
  const line = (row: string[]): string =>
    row.flatMap((cell, column) => (widths[column] ? pad(cell, widths[column]) : [])).join("  ");
  return rows.map((row) => fit(line(row).trimEnd(), width)).join("\n");
}

/** The line in exactly `width` columns. */
export function pad(line: string, width: number): string {
  const cut = fit(line, width);
  return cut + " ".repeat(Math.max(0, width - Bun.stringWidth(cut)));
}

/** A plain line as lines of at most `width` columns. Unless it is broken `atWords`, every space is kept. */
export function wrap(line: string, width: number, atWords: boolean): string[] {
  if (Bun.stringWidth(line) <= width) return [line];
  // wrapAnsi counts a joined emoji or a flag differently from stringWidth, and what overflows would be cut unseen.
  const parts = atWords ? Bun.wrapAnsi(line, width, { hard: true }).split("\n") : [line];
  return parts.flatMap((part) => (Bun.stringWidth(part) <= width ? part : chop(part, width)));
}

function chop(line: string, width: number): string[] {
  const lines = [""];
  let used = 0;
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    const columns = Bun.stringWidth(segment);
    if (used + columns > width) {
      lines.push("");
      used = 0;
    }
    lines[lines.length - 1] += segment;
    used += columns;
  }
  return lines;
}
