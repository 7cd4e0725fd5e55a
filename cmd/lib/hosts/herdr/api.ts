import { join } from "node:path";
import { HerdError, messageOf } from "../../base/errors";
import { configHome, type Env } from "../../base/paths";
import { exchange } from "../../base/socket";
import { dial } from "./dial";

export const OLDEST_HERDR = "0.7.5";

const TIMEOUT_MS = 15_000;

/** herdr answered, and said no. */
class Refusal extends HerdError {
  readonly herdrCode: string;

  constructor(method: string, error: { code: string; message: string }) {
    super("environment", `herdr refused ${method}: ${error.message}.`, "Check it with `herdr status`.");
    this.herdrCode = error.code;
  }
}

export function isRefusal(error: unknown, code: string): boolean {
  return error instanceof Refusal && error.herdrCode === code;
}

/** The socket that the `herdr` command would use. */
export function socketPath(env: Env): string {
  if (env.HERDR_SOCKET_PATH) return env.HERDR_SOCKET_PATH;
  const session = env.HERDR_SESSION && env.HERDR_SESSION !== "default" ? `sessions/${env.HERDR_SESSION}` : "";
  return join(configHome(env), "herdr", session, "herdr.sock");
}

export async function call<T>(socket: string, method: string, params: object = {}): Promise<T> {
  let reply: { result: T; error?: { code: string; message: string } };
  try {
    const request = JSON.stringify({ id: "herd", method, params });
    reply = JSON.parse(await exchange(socket, request, { timeoutMs: TIMEOUT_MS, dial }));
  } catch (error) {
    throw new HerdError(
      "environment",
      `The herdr server at ${socket} does not answer (${messageOf(error)}).`,
      "Start it with `herdr`, or spawn with --headless.",
      error,
    );
  }
  if (reply.error) throw new Refusal(method, reply.error);
  return reply.result;
}

export async function serverVersion(socket: string): Promise<string> {
  return (await call<{ version: string }>(socket, "ping")).version;
}

/** A version that herd cannot read, or has never heard of, is not too old. */
export function isTooOld(version: string): boolean {
  return Bun.semver.satisfies(version, `<${OLDEST_HERDR}`);
}
