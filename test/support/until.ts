const POLL_MS = 20;
const LIMIT_MS = 30_000;

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

/** Polls until `check` gives a truthy value, and returns it. A throw counts as "not yet". */
export async function until<T>(
  check: () => T | Promise<T>,
  description: string | (() => string | Promise<string>) = String(check),
): Promise<Truthy<T>> {
  // Made here because after the first sleep the stack no longer shows the caller.
  const timeout = new Error();
  const deadline = performance.now() + LIMIT_MS;
  while (performance.now() < deadline) {
    try {
      const value = await check();
      if (value) return value as Truthy<T>;
      timeout.cause = undefined;
    } catch (error) {
      timeout.cause = error;
    }
    await Bun.sleep(POLL_MS);
  }
  timeout.message = `Gave up waiting for ${typeof description === "string" ? description : await description()}`;
  throw timeout;
}
