import { closeSync, mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Json } from "../model/steps.ts";
import { until } from "../until.ts";
import { request } from "./client.ts";

export const REAL_HERDR = process.env.HERD_TEST_HERDR && resolve(process.env.HERD_TEST_HERDR);

const CONFIG = "onboarding = false\n\n[update]\nversion_check = false\nmanifest_check = false\n";

/** Puts `herdr` in a world's bin, and returns the means to start, call and stop its server. */
export function installHerdr({ home, bin, env }: { home: string; bin: string; env: Record<string, string> }) {
  const program = REAL_HERDR || join(import.meta.dir, "cli.ts");
  const herdr = join(bin, "herdr");
  const configDir = join(home, ".config/herdr");
  const socket = join(configDir, "herdr.sock");
  const log = join(home, "herdr.log");
  const serverEnv = { ...env };
  let server: Bun.Subprocess | undefined;

  symlinkSync(program, herdr);
  mkdirSync(configDir, { recursive: true });
  writeFileSync(join(configDir, "config.toml"), CONFIG);

  async function call(method: string, params: Json = {}): Promise<Json> {
    const { result, error } = await request(socket, { id: "test", method, params });
    if (error) throw Object.assign(new Error(`${method}: ${error.code}: ${error.message}`), { code: error.code });
    return result;
  }

  return {
    call,

    async start() {
      const output = openSync(log, "a");
      server = Bun.spawn([herdr, "server"], { cwd: home, env: serverEnv, stdio: ["ignore", output, output] });
      closeSync(output);
      await until(
        () => call("workspace.list"),
        () => `herdr to start:\n${readFileSync(log, "utf8")}`,
      );
    },

    /** With a signal, the server is sent that in place of a request to stop. */
    async stop(signal?: NodeJS.Signals) {
      if (signal) server?.kill(signal);
      else await call("server.stop").catch(() => server?.kill());
      await server?.exited;
    },

    /** Opens a workspace, and returns the variables that its first pane has. */
    async enter(cwd: string) {
      const { root_pane } = await call("workspace.create", { cwd, focus: true });
      return {
        HERDR_ENV: "1",
        HERDR_BIN_PATH: program,
        HERDR_SOCKET_PATH: socket,
        HERDR_WORKSPACE_ID: root_pane.workspace_id,
        HERDR_TAB_ID: root_pane.tab_id,
        HERDR_PANE_ID: root_pane.pane_id,
      };
    },
  };
}
