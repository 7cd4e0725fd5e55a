import { afterAll, setDefaultTimeout } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { removeHerdBinary } from "./binary.ts";
import { makeScratch } from "./scratch.ts";
import { disposeAll } from "./teardown.ts";

for (const name of Object.keys(process.env)) {
  if (/^(HERDR_|HERD_(?!TEST_)|CLAUDE_CONFIG_DIR$|CODEX_HOME$)/.test(name)) delete process.env[name];
}

const home = makeScratch("herd-home");
Object.assign(process.env, {
  HOME: home,
  XDG_CONFIG_HOME: join(home, ".config"),
  XDG_STATE_HOME: join(home, ".local/state"),
  XDG_DATA_HOME: join(home, ".local/share"),
  XDG_CACHE_HOME: join(home, ".cache"),
});

// Given no `env`, Bun.spawn passes on the environment that this process started with, which is the user's own.
for (const name of ["spawn", "spawnSync"] as const) {
  const original = Bun[name] as (...args: unknown[]) => unknown;
  const scrubbed = (first: object, options?: object) =>
    Array.isArray(first) ? original(first, { env: process.env, ...options }) : original({ env: process.env, ...first });
  Object.assign(Bun, { [name]: scrubbed });
}

// bunfig.toml has no timeout setting, and Bun forgets the default after each file, so it is set as each one loads.
Bun.plugin({
  name: "default timeout",
  setup(build) {
    build.onLoad({ filter: /\.test\.ts$/ }, async ({ path }) => {
      setDefaultTimeout(60_000);
      return { contents: await Bun.file(path).text(), loader: "ts" };
    });
  },
});

afterAll(async () => {
  await disposeAll();
  removeHerdBinary();
  rmSync(home, { recursive: true, force: true });
});
