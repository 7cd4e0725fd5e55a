import { HerdError } from "../lib/base/errors";

export const loopArg = { type: "positional", description: "The loop's name", completes: "loops" } as const;

export function runNumber(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+$/.test(given)) return Number(given);
  throw new HerdError("usage", "--run must be a run's number.", "For the run nightly/12, that is --run 12.");
}
