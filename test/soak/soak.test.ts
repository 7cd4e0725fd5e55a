import { expect, test } from "bun:test";
import { soak } from "./run.ts";

test("while keepers, agents, spawns, waiters and herdr are killed, each task has one outcome and nothing is left", async () => {
  const { problems, harmed, outcomes } = await soak(1, 60);
  expect(problems).toEqual([]);
  expect([outcomes.done > 0, harmed.keeper > 0, harmed.herdr]).toEqual([true, true, 2]);
}, 180_000);
