import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { say } from "../support/world.ts";
import { fakeRelease, newcomer, ROOT, succeed } from "./newcomer.ts";

const PRINT = { claude: ["claude", "-p"], codex: ["codex", "exec"], gemini: ["gemini", "-p"] };

test.each(Object.keys(PRINT))("%s offers the installed skill to its model", async (agent) => {
  await using w = await newcomer();
  const script = fakeRelease(w);
  cpSync(join(ROOT, "skills"), join(dirname(script), "skills"), { recursive: true });
  await succeed(w, [script]);
  const mark = w.model.script(say("ok"));

  await succeed(w, [...PRINT[agent], mark]);
  expect(JSON.stringify(w.model.requests(mark)[0].body)).toMatch(/\\n- herd: |<name>herd<\/name>/);
});
