import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, gate, say, until, world, write } from "../support/world.ts";
import { flow, put, writeFlow } from "./flow.ts";

const ROOT = join(import.meta.dir, "../..");
const done = (text: string) => say(`${text}\nSTATUS: done`);

test("a 20-task workflow that is killed half-way and resumed asks the model nothing twice", async () => {
  await using w = await world({ config: "cap = 4" });
  const held = gate();
  const marks = Array.from({ length: 20 }, (_, i) =>
    w.model.script(i < 10 ? done(`r${i}`) : held.before(done(`r${i}`))),
  );
  writeFlow(
    w,
    `const lanes = [0, 1, 2, 3, 4, 5].map(async (lane) => {
      const reports = [];
      for (const task of ${JSON.stringify(marks)}.filter((_, i) => i % 6 === lane)) {
        const worker = await herd.spawn({ name: "t-{rand}", task, gc: "immediate" });
        reports.push((await worker.wait()).report.split("\\n")[0]);
      }
      return reports;
    });
    out((await Promise.all(lanes)).flat().sort());`,
  );
  const first = w.start(["herd", "run", "flow.ts"]);
  await until(() => marks.slice(10).filter((mark) => w.model.requests(mark).length > 0).length === 4);
  first.kill("SIGKILL");
  await first.result;
  held.open();

  const { stdout } = await w.herd("run", "--resume");
  expect(JSON.parse(stdout)).toEqual(marks.map((_, i) => `r${i}`).sort());
  expect(marks.map((mark) => w.model.requests(mark).length)).toEqual(marks.map(() => 1));
}, 180_000);

test("a request throws by default, and a workflow can answer it and a question", async () => {
  await using w = await world();
  const mark = w.model.script(
    bash("node -e 'fs.writeFileSync(`made`, ``)'"),
    say("Which?\nSTATUS: question"),
    done("Blue"),
  );
  const seen = await flow(
    w,
    `const h = await herd.spawn({ name: "w", task: "${mark}" });
    const next = await sh("next", "true", { after: ["w"] });
    const error = await thrown(next.wait());
    const blocked = await h.wait({ onAttention: "return" });
    const patient = next.wait({ onAttention: "wait" });
    await h.answer("allow", { expect: blocked.requests[0].expect });
    let asking;
    do asking = await h.wait({ onAttention: "return" }); while (asking.state === "blocked");
    await h.send("The blue one");
    out([error.code, error.workers[0].name, blocked.state, asking.state, (await patient).state, (await h.wait()).report]);`,
  );
  expect(seen).toEqual(["attention", "w", "blocked", "question", "done", expect.stringContaining("Blue")]);
  expect(existsSync(join(w.repo, "made"))).toBe(true);
});

test("ask gives up on a schema after its retries, and an abort stops its worker", async () => {
  await using w = await world();
  symlinkSync(join(ROOT, "node_modules"), join(w.repo, "node_modules"));
  const mark = w.model.script(say("soon"), say('{"n": "1"}'), say('{"n": 1}'));
  const seen = await flow(
    w,
    `import { z } from "zod";
    const misfit = await thrown(herd.ask("${mark}", { schema: z.object({ n: z.number() }), retries: 1 }));
    const aborted = await thrown(herd.ask("sleep 600", { name: "slow", kind: "shell", signal: AbortSignal.timeout(300) }));
    out([misfit.code, misfit.message, aborted.name, (await herd.ls("slow"))[0].reason]);`,
  );
  expect(seen).toEqual(["failed", expect.stringMatching(/2 attempts:\n- n: /), "TimeoutError", "killed"]);
  expect(w.model.requests(mark)).toHaveLength(2);
});

test("the review example fans out and sums up", async () => {
  await using w = await world();
  const files = [w.model.script(done("An off-by-one")), w.model.script(done("A race"))];
  const summary = w.model.script(say("Fix the race first."));
  files.push(w.model.script(done(`Fine ${summary}`)));
  const result = await w.herd("run", join(ROOT, "examples/review.ts"), ...files);
  expect(result).toMatchObject({ code: 0, stdout: "Fix the race first.\n" });
  expect(w.model.requests(summary)[0]?.lastText).toMatch(/off-by-one[\s\S]*A race[\s\S]*Fine/);
});

test("the best-of-n example sends a bad verdict back to the judge, and a resume replays it all", async () => {
  await using w = await world();
  const pick = ({ texts }) => (/# Answer 1\nGood/.test(texts.join("\n")) ? 1 : 2);
  const verdict = (request) => say(JSON.stringify({ best: pick(request), why: "clear" }));
  const mark = w.model.script(say("Poor"), say("Good"), say('{"best": 7, "why": "x"}'), verdict);
  const expected = { code: 0, stdout: "Good\n\nChosen because: clear\n" };
  expect(await w.herd("run", join(ROOT, "examples/best-of-n.ts"), mark, "2")).toMatchObject(expected);
  expect(w.model.requests(mark)[3]?.lastText).toContain("- best: Too big");
  expect(await w.herd("run", "--resume")).toMatchObject(expected);
  expect(w.model.requests()).toHaveLength(4);
});

test("the fix-until-green example goes on until the command passes", async () => {
  await using w = await world();
  const mark = w.model.script(done("Tried"), write(join(w.repo, "fixed"), "x"), done("Fixed"));
  const result = await w.herd("run", join(ROOT, "examples/fix-until-green.ts"), `cat fixed # ${mark}`);
  expect(result).toMatchObject({ code: 0, stdout: "Green. Fixes needed: 2\n" });
  expect(w.model.requests(mark)[1]?.lastText).toContain("No such file");
});

test("a workflow that stops for a question goes on after a reply from the command line", async () => {
  await using w = await world();
  const mark = w.model.script(say("Which?\nSTATUS: question"), done("Blue"));
  writeFlow(w, `out((await (await herd.spawn({ name: "w", task: "${mark}" })).wait()).report)`);
  expect(await w.herd("run", "flow.ts")).toMatchObject({ code: 4, stderr: expect.stringContaining("herd-wait /w") });
  await w.herd("send", "w", "The blue one");
  expect(await w.herd("run", "--resume")).toMatchObject({ code: 0, stdout: expect.stringContaining("Blue") });
  expect(w.model.requests(mark)).toHaveLength(2);
});

test("a resume carries on, in the same conversation, what killOnThrow stopped", async () => {
  await using w = await world();
  const mark = w.model.script(gate().before(done("Never")), done("Carried on"));
  writeFlow(
    w,
    `await herd.scope("s", async () => {
      const worker = await herd.spawn({ name: "w", task: "${mark}" });
      while (!(await Bun.file("go").exists())) await Bun.sleep(20);
      if (!herd.context().resumed) throw new Error("boom");
      out((await worker.wait()).report);
    }, { killOnThrow: true });`,
  );
  const first = w.start(["herd", "run", "flow.ts"]);
  await w.model.seen(mark);
  put(w, "go");
  expect((await first.result).code).toBe(1);
  expect((await w.herd("run", "--resume")).stdout).toContain("Carried on");
  expect(await w.json("ls", "--all")).toHaveLength(1);
});
