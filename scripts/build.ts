import { join } from "node:path";
import { declarationsFromSource } from "../cmd/lib/sdk/declarations";

const root = join(import.meta.dir, "..");

/** Another platform, and its Bun to build on. */
type Cross = Pick<Bun.CompileBuildOptions, "target" | "executablePath">;

/** Compiles the single binary. */
export async function build(outfile: string, cross: Cross = {}): Promise<void> {
  await Bun.build({
    entrypoints: [join(root, "cmd/herd.ts")],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    define: { BUILT_DECLARATIONS: JSON.stringify(declarationsFromSource()) },
    compile: {
      outfile,
      // herd runs inside other people's repositories, whose .env, bunfig.toml and tsconfig.json must not reach it.
      autoloadDotenv: false,
      autoloadBunfig: false,
      autoloadTsconfig: false,
      // Without this, a workflow could not import a package whose package.json names its entry.
      autoloadPackageJson: true,
      ...cross,
    },
  });
}

if (import.meta.main) await build(process.argv[2] ?? join(root, "dist/herd"));
