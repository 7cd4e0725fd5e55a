import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { $ } from "bun";
import { version } from "../package.json";
import { build } from "./build";

const root = join(import.meta.dir, "..");

// There is one x64 Bun, which also runs on processors without AVX2.
const PLATFORMS = {
  "linux-x64": { runtime: "@oven/bun-linux-x64", target: "bun-linux-x64" },
  "linux-arm64": { runtime: "@oven/bun-linux-aarch64", target: "bun-linux-arm64" },
  "macos-arm64": { runtime: "@oven/bun-darwin-aarch64", target: "bun-darwin-arm64" },
  "macos-x64": { runtime: "@oven/bun-darwin-x64", target: "bun-darwin-x64" },
} as const;

type Platform = keyof typeof PLATFORMS;

const CONTENTS = ["install.sh", "skills", "herdr-plugin.toml", "scripts/herdr-plugin.sh"];
const MANUAL = ["README.md", "CHANGELOG.md", "docs", "examples"];

/** Writes a platform's archive and its checksum, and returns the archive's path. */
async function release(platform: Platform, outDir: string): Promise<string> {
  const name = `herd-${version}-${platform}`;
  const archive = join(outDir, `${name}.tar.gz`);
  const work = mkdtempSync(join(tmpdir(), "herd-release-"));
  try {
    const { runtime, target } = PLATFORMS[platform];
    await build(join(work, name, "herd"), { target, executablePath: await fetchRuntime(runtime, work) });
    for (const path of [...CONTENTS, ...MANUAL.filter((path) => existsSync(join(root, path)))]) {
      cpSync(join(root, path), join(work, name, path), { recursive: true });
    }
    mkdirSync(outDir, { recursive: true });
    // Without COPYFILE_DISABLE, macOS's tar adds a ._ file beside each file.
    await $`COPYFILE_DISABLE=1 tar --numeric-owner -czf ${archive} -C ${work} ${name}`;
    const digest = Bun.CryptoHasher.hash("sha256", await Bun.file(archive).bytes(), "hex");
    await Bun.write(`${archive}.sha256`, `${digest}  ${basename(archive)}\n`);
    return archive;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

/** Of the running Bun's version, since no other can read the bytecode that this one writes. */
async function fetchRuntime(runtime: string, work: string): Promise<string> {
  await Bun.write(join(work, "package.json"), JSON.stringify({ dependencies: { [runtime]: Bun.version } }));
  await $`${process.execPath} install --os=${"*"} --cpu=${"*"} --no-summary`.cwd(work).quiet();
  return join(work, "node_modules", runtime, "bin/bun");
}

const known = Object.keys(PLATFORMS);
const asked = process.argv.slice(2);
const unknown = asked.find((platform) => !known.includes(platform));
if (unknown !== undefined) {
  console.error(`There is no platform ${unknown}. Name any of ${known.join(", ")}, or none for all.`);
  process.exit(2);
}
for (const platform of asked.length > 0 ? asked : known)
  console.log(await release(platform as Platform, join(root, "dist")));
