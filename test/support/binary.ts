import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { makeScratch } from "./scratch.ts";

const ROOT = resolve(import.meta.dir, "../..");
const BUILD_SCRIPT = join(ROOT, "scripts/build.ts");

let folder: string | undefined;
let built: Promise<string | undefined> | undefined;

/** `$HERD_TEST_BIN`, else a build of this checkout that is made once and is this process's own. */
export async function herdBinary(): Promise<string | undefined> {
  if (process.env.HERD_TEST_BIN) return resolve(process.env.HERD_TEST_BIN);
  built ??= build();
  return built;
}

export function removeHerdBinary() {
  if (folder) rmSync(folder, { recursive: true, force: true });
  folder = built = undefined;
}

async function build() {
  if (!existsSync(BUILD_SCRIPT)) return undefined;
  folder = makeScratch("herd-build");
  process.once("exit", removeHerdBinary);
  const outfile = join(folder, "herd");
  const { exitCode, stdout, stderr } = await Bun.$`${process.execPath} ${BUILD_SCRIPT} ${outfile}`
    .cwd(ROOT)
    .quiet()
    .nothrow();
  if (exitCode !== 0) throw new Error(`Could not build herd:\n${stdout}${stderr}`);
  return outfile;
}
