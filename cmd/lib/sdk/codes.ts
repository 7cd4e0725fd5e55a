import { asHerdError } from "../base/errors";

/** The same object, whose promises reject with the commands' codes when the disk or the store fails. */
export function withCodes<T extends object>(api: T, ...except: (keyof T)[]): T {
  const wrapped = Object.entries(api).map(([key, member]) => {
    if (typeof member !== "function" || except.includes(key as keyof T)) return [key, member];
    return [key, (...args: unknown[]) => rethrowing(member(...args))];
  });
  return Object.fromEntries(wrapped);
}

function rethrowing(result: unknown): unknown {
  if (!(result instanceof Promise)) return result;
  return result.catch((error) => {
    const coded = asHerdError(error);
    // It may be the reason of an abort, or come from the caller's own schema.
    throw coded.code === "bug" ? error : coded;
  });
}
