import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { declarationsFromSource } from "../../cmd/lib/sdk/declarations.ts";
import { say, world } from "../support/world.ts";
import { put } from "./flow.ts";

const ROOT = join(import.meta.dir, "../..");
const TSC = [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc")];
const PASSED = { code: 0, stdout: "" };

test("in an empty folder, the scaffold runs on Claude Code and type-checks with nothing installed", async () => {
  await using w = await world();
  const cwd = join(w.home, "empty");
  mkdirSync(cwd);
  w.model.unmarked(say("It holds a workflow."));
  const { code, stdout } = await w.run(["sh", "-c", "herd scaffold flow && herd run flow/workflow.ts"], { cwd });
  expect([code, stdout.split("\n").at(-2)]).toEqual([0, "It holds a workflow."]);
  expect(w.model.requests()[0]?.lastText).toContain("head -100\nflow");

  put(
    w,
    "../empty/flow/misuse.ts",
    `import { herd, HerdError, type StandardSchema } from "herd-toolkit";
    declare const schema: StandardSchema<{ n: number }>;
    const n: number = (await herd.ask("x", { schema })).n;
    // @ts-expect-error
    await herd.spawn({ name: "x", task: "y", gc: "sometimes" });
    // @ts-expect-error
    new HerdError("oops", "", "");`,
  );
  expect(await w.run([...TSC, "-p", "flow", "--skipLibCheck", "false"], { cwd })).toMatchObject(PASSED);
});

test("the scaffold's types are the source's types", async () => {
  await using w = await world();
  await w.herd("scaffold", ".");
  expect(readFileSync(join(w.repo, "herd-toolkit.d.ts"), "utf8")).toEndWith(declarationsFromSource());
  put(
    w,
    "workflow.ts",
    `import * as copy from "herd-toolkit";
    import * as source from ${JSON.stringify(join(ROOT, "cmd/lib/index"))};
    const both: [typeof copy, typeof source] = [source, copy];`,
  );
  const include = ["*.ts", join(ROOT, "cmd/*.d.ts")];
  const compilerOptions = { typeRoots: [join(ROOT, "node_modules/@types")] };
  put(w, "tsconfig.json", JSON.stringify({ extends: join(ROOT, "tsconfig.json"), include, compilerOptions }));
  expect(await w.run([...TSC, "-p", "."])).toMatchObject(PASSED);
});

test("two types of one name are kept apart", async () => {
  await using w = await world();
  put(w, "a.ts", "interface Same {\n  a: 1;\n}\nexport type A = Same[];\n");
  put(w, "b.ts", "/** Same here. */\nexport type Same = 2;\nconst unused = 3;\n");
  put(w, "index.ts", 'import type { Same as B } from "./b";\nexport type { A } from "./a";\nexport type C = B;\n');
  const text = declarationsFromSource(join(w.repo, "index.ts")).replace(/\s+/g, " ");
  expect(text).toContain(
    "export type C = Same; /** Same here. */ type Same = 2; export type A = Same_[]; interface Same_ {",
  );
});

test("scaffold overwrites nothing, and writes through no link", async () => {
  await using w = await world();
  put(w, "flow/workflow.ts", "mine");
  symlinkSync(join(w.repo, "elsewhere"), join(w.repo, "flow/tsconfig.json"));
  expect((await w.json("scaffold", "flow")).map(({ written }) => written)).toEqual([false, false, true]);
  expect(readFileSync(join(w.repo, "flow/workflow.ts"), "utf8")).toBe("mine");
  expect(existsSync(join(w.repo, "elsewhere"))).toBe(false);
  expect((await w.herd("scaffold", "README.md")).code).toBe(2);
});
