import { expect } from "bun:test";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stdoutOf } from "../support/run.ts";
import { say, type World, world, write } from "../support/world.ts";

export const ROOT = join(import.meta.dir, "../..");
export const COMMANDS = ["herd", "herd-spawn", "herd-up", "herd-wait"];

/** A world with no herd, whose PATH has the folders that the installers fill. */
export async function newcomer(options?: { herdr?: boolean }) {
  const w = await world(options);
  for (const name of COMMANDS) rmSync(join(w.bin, name));
  w.env.PATH = `${w.home}/.local/bin:${w.home}/.bun/bin:${w.env.PATH}`;
  return w;
}

/** Writes a file, in place of any link that is there. Scripts are made executable. */
export function put(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

export async function succeed(w: World, argv: string[], options?: Parameters<World["run"]>[1]) {
  return stdoutOf(await w.run(argv, options), argv);
}

/** What a clone of this working tree would hold, less the tests. */
export function copyCheckout(w: World) {
  const checkout = join(w.home, "herd checkout");
  const left = ["node_modules", ".git", ".bun", "dist", "test"].map((name) => join(ROOT, name));
  cpSync(ROOT, checkout, { recursive: true, filter: (path) => !left.includes(path) });
  // The test registry packs its own tarballs, which have other hashes.
  const lock = join(checkout, "bun.lock");
  writeFileSync(lock, readFileSync(lock, "utf8").replace(/"sha512-[^"]+"/g, '""'));
  return checkout;
}

/** A release archive as unpacked, with a script for a binary. */
export function fakeRelease(w: World, version = "1.0.0") {
  const dir = join(w.home, `release ${version}`);
  put(join(dir, "herd"), `#!/bin/sh\necho herd ${version}\n`);
  put(join(dir, "skills/herd/SKILL.md"), `skill ${version}\n`);
  put(join(dir, `skills/herd/references/${version}.md`), "reference\n");
  cpSync(join(ROOT, "install.sh"), join(dir, "install.sh"));
  return join(dir, "install.sh");
}

export async function expectMainJob(w: World) {
  const report = join(w.reportDir, "fix-auth.md");
  expect(existsSync(report)).toBe(false);
  const mark = w.model.script(write(report, "It was a race.\nSTATUS: done\n"), say("Reported."));
  await succeed(w, ["herd-spawn", "fix-auth", ".", `Fix the flaky auth test ${mark}`]);
  expect(await succeed(w, ["herd-wait"])).toContain("It was a race.");
}
