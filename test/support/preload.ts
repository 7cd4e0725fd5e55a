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

setDefaultTimeout(60_000);

afterAll(async () => {
  await disposeAll();
  removeHerdBinary();
  rmSync(home, { recursive: true, force: true });
});
