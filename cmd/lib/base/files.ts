import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "./errors";

/** Decodes UTF-8, less a byte-order mark. */
export function decode(bytes: Uint8Array | ArrayBuffer): string {
  return new TextDecoder().decode(bytes);
}

/** A file's text, or null if there is no such file. */
export function readText(path: string): string | null {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return null;
    throw error;
  }
}

/** Another program's JSON file, which may be missing or half written. */
export function readJson<T>(path: string): T | null {
  return parseJson<T>(readText(path) ?? "");
}

export function parseJson<T>(text: string): T | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function privateDir(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Writes a file that only this user can read, with the folders above it. */
export function writePrivate(path: string, content: string | Uint8Array): string {
  privateDir(dirname(path));
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}
