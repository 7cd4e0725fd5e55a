import { join } from "node:path";

const root = join(import.meta.dir, "..");

/** Compiles the single binary. `executablePath` names another platform's Bun to build on. */
export async function build(outfile: string, executablePath?: string): Promise<void> {
  await Bun.build({
    entrypoints: [join(root, "cmd/herd.ts")],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    // herd runs inside other people's repositories, whose .env and bunfig.toml must not reach it.
    compile: { outfile, autoloadDotenv: false, autoloadBunfig: false, ...(executablePath && { executablePath }) },
  });
}

if (import.meta.main) await build(process.argv[2] ?? join(root, "dist/herd"));
