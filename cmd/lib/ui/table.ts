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

/** The line, cut with an ellipsis if it is wider than `width` columns. */
export function fit(line: string, width: number): string {
  if (Bun.stringWidth(line) <= width) return line;
  return width < 1 ? "" : `${Bun.sliceAnsi(line, 0, width - 1)}…`;
}

/** The line in exactly `width` columns. */
export function pad(line: string, width: number): string {
  const cut = fit(line, width);
  return cut + " ".repeat(Math.max(0, width - Bun.stringWidth(cut)));
}

/** The line as lines of at most `width` columns. Unless it is broken `atWords`, every space is kept. */
export function wrap(line: string, width: number, atWords: boolean): string[] {
  if (Bun.stringWidth(line) <= width) return [line];
  return Bun.wrapAnsi(line, width, { hard: true, wordWrap: atWords, trim: atWords }).split("\n");
}
