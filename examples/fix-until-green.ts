// Runs a command, and hands each failure to one agent, until it passes. For a plain gate, spawn's `check` is enough.
//   herd run examples/fix-until-green.ts "npm test"

import { type Handle, HerdError, herd } from "herd-toolkit";

const ROUNDS = 5;
const [command = "npm test"] = herd.context().args;

await herd.scope("green", async () => {
  let fixer: Handle | undefined;
  for (let round = 0; ; round++) {
    const tests = await herd.spawn({ name: `tests-${round}`, kind: "shell", task: command, gc: "immediate" });
    const { state, report } = await tests.wait();
    if (state === "done") return console.log(`Green. Fixes needed: ${round}`);
    if (round === ROUNDS) {
      throw new HerdError("failed", `${command} still fails after ${ROUNDS} fixes.`, "See: herd logs green/fixer");
    }

    const task = `\`${command}\` fails. Fix the cause, not the test. Its output ends:\n\n${report?.slice(-4000)}`;
    if (fixer) await fixer.send(task);
    else fixer = await herd.spawn({ name: "fixer", task });
    await fixer.wait();
  }
});
