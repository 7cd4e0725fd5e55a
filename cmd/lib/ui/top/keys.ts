import { emitKeypressEvents, type Interface, type Key as Keypress } from "node:readline";

export interface Key {
  /** A character, a word such as `up` or `return`, `ctrl-` and a letter, or `paste`. */
  name: string;
  /** What it adds to a line that is being typed. */
  text: string;
}

/** How long an Esc may yet turn out to be the start of an arrow key. */
const ESCAPE_MS = 50;

/** Pasted text arrives as one key, so that its letters are never taken for commands. */
export function readKeys(pressed: (key: Key) => void): Disposable {
  let pasted: string[] | null = null;

  function keypress(_: unknown, { name = "", sequence = "", ctrl }: Keypress): void {
    if (name === "paste-start") pasted = [];
    else if (name === "paste-end") {
      pressed({ name: "paste", text: (pasted ?? []).join("").replace(/\r\n?/g, "\n") });
      pasted = null;
    } else if (pasted) pasted.push(sequence);
    else if (/^\P{Cc}+$/u.test(sequence)) pressed({ name: sequence, text: sequence });
    else pressed({ name: ctrl ? `ctrl-${name}` : name.length > 1 ? name : `alt-${name}`, text: "" });
  }

  emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  process.stdin.on("keypress", keypress);
  return { [Symbol.dispose]: () => void process.stdin.off("keypress", keypress).pause() };
}

/** Where a key moves a position that runs from 0 to `last`, or undefined if it is not a key that moves. */
export function moved({ name }: Key, from: number, last: number, page: number): number | undefined {
  const steps: [names: string[], by: number][] = [
    [["up", "k", "ctrl-p"], -1],
    [["down", "j", "ctrl-n"], 1],
    [["pageup", "b"], -page],
    [["pagedown", " "], page],
    [["home", "g"], -Infinity],
    [["end", "G"], Infinity],
  ];
  const by = steps.find(([names]) => names.includes(name))?.[1];
  return by === undefined ? undefined : Math.max(0, Math.min(last, from + by));
}
