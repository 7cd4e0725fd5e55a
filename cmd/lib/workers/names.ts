import { HerdError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { oneLine } from "../base/text";

const SEGMENT = /^[a-z0-9][a-z0-9_-]*$/;
const PATTERN_SEGMENT = /^[a-z0-9*][a-z0-9_*-]*$/;

/** Eight lower-case letters and digits, of which the first is a letter. */
export function randomId(): string {
  const alphabet = "abcdefghjkmnpqrstuvwxyz023456789";
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte, index) => alphabet[byte % (index === 0 ? 23 : 32)]).join("");
}

/** The full name for a new worker. */
export function newName(given: string, scope: string): string {
  const name = given.replaceAll("{rand}", () => randomId().slice(0, 6));
  return checked(name, scope, SEGMENT);
}

/** The full form of a name or a pattern. */
export function fullPattern(given: string, scope: string): string {
  return checked(given, scope, PATTERN_SEGMENT);
}

export function hasWildcard(pattern: string): boolean {
  return pattern.includes("*");
}

/** How a caller in `scope` writes a full name. */
export function nameIn(scope: string, name: string): string {
  if (scope === "") return name;
  return name.startsWith(`${scope}/`) ? name.slice(scope.length + 1) : `/${name}`;
}

/** `name-2`, or the first after it that is free. */
export function numberedName(name: string, isTaken: (name: string) => boolean): string {
  let number = 2;
  while (isTaken(`${name}-${number}`)) number++;
  return `${name}-${number}`;
}

function checked(given: string, scope: string, rule: RegExp): string {
  const full = given.startsWith("/") ? given.slice(1) : scope ? `${scope}/${given}` : given;
  const segments = full.split("/");
  if (segments.length > LIMITS.nameSegments || segments.some(({ length }) => length > LIMITS.segmentLength)) {
    throw new HerdError(
      "usage",
      `The name ${oneLine(full, 80)} is past the limit of ${LIMITS.nameSegments} segments of ${LIMITS.segmentLength} characters.`,
      "Use a shorter name.",
    );
  }
  if (segments.every((segment) => rule.test(segment))) return full;
  const tidy =
    given
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.slice(0, 4)
      .join("-") ?? "fix-auth";
  throw new HerdError(
    "usage",
    `${JSON.stringify(oneLine(given, 80))} is not a worker's name.`,
    `Use lower-case letters, digits, - and _, with / between segments, such as ${tidy}.`,
  );
}
