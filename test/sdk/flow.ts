import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { World } from "../support/world.ts";

const PRELUDE = `import { herd, HerdError } from "herd-toolkit";
const sh = (name, task, more) => herd.spawn({ name, task, kind: "shell", ...more });
const out = (value) => console.log(JSON.stringify(value));
const thrown = (promise) => promise.then(() => null, (error) => error);
`;

/** A shell command that lasts until the file exists. */
export const untilFile = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;

export function put(w: World, path: string, text = "") {
  mkdirSync(dirname(join(w.repo, path)), { recursive: true });
  writeFileSync(join(w.repo, path), text);
}

/** Writes flow.ts. Besides `herd` it has `sh(name, command)`, `out(value)` and `thrown(promise)`. */
export function writeFlow(w: World, body: string) {
  put(w, "flow.ts", PRELUDE + body);
}

/** Runs a workflow that must succeed, and returns the value that it gave `out`. */
export async function flow(w: World, body: string) {
  writeFlow(w, body);
  const { code, stdout, stderr } = await w.herd("run", "flow.ts");
  if (code !== 0) throw new Error(`The workflow exited with ${code}:\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}
