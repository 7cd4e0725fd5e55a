const LISTED = 30;

/** The candidate that `word` is most likely a misspelling of, if any is within `reach` edits. */
export function nearest(word: string, candidates: readonly string[], reach = word.length / 2): string | undefined {
  const typed = word.toLowerCase().slice(0, 64);
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: distance(typed, candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= reach ? best.candidate : undefined;
}

/** A guess; or, where none is near, the choices. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const guess = nearest(word, candidates, word.replace(/^-+/, "").length / 2);
  if (guess) return `Did you mean ${guess}?`;
  return candidates.length > 0 && candidates.length <= LISTED ? `Choose from ${candidates.join(", ")}.` : "";
}

/** Two letters that changed places are one edit. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    rows.push(row);
    for (let j = 0; j < b.length; j++) {
      const swapped = a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 1, j - 1) + 1 : Infinity;
      row.push(Math.min(at(i + 1, j) + 1, at(i, j + 1) + 1, at(i, j) + Number(a[i] !== b[j]), swapped));
    }
  }
  return at(a.length, b.length);
}
