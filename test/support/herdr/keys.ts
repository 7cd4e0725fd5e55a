import { refuse } from "./errors.ts";

const NAMED: Record<string, string> = {
  enter: "\r",
  return: "\r",
  esc: "\x1b",
  escape: "\x1b",
  tab: "\t",
  "shift+tab": "\x1b[Z",
  space: " ",
  backspace: "\x7f",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  "shift+up": "\x1b[1;2A",
  "shift+down": "\x1b[1;2B",
  "shift+right": "\x1b[1;2C",
  "shift+left": "\x1b[1;2D",
  "shift+enter": "\x1b[27;2;13~",
  "c-c": "\x03",
  f1: "\x1bOP",
  f2: "\x1bOQ",
};

export const encodeKeys = (keys: string[]) => keys.map(encodeKey).join("");

function encodeKey(key: string): string {
  if ([...key].length === 1) return key;
  const name = key.toLowerCase();
  if (/^ctrl\+[a-z]$/.test(name)) return String.fromCharCode(name.charCodeAt(5) & 0x1f);
  if (/^alt\+.$/.test(name)) return `\x1b${key.slice(4)}`;
  return NAMED[name] ?? refuse("invalid_key", `unsupported key ${key}`);
}
