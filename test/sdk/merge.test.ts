import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { world } from "../support/world.ts";
import { flow, put } from "./flow.ts";

test("a workflow lands worktrees and resolves a conflict, and a resume sees the same outcomes", async () => {
  await using w = await world();
  const seen = await flow(
    w,
    `await sh("f/a", "echo a > file", { worktree: true });
    const b = await sh("f/b", "echo b > file", { worktree: true });
    const plain = await sh("f/plain", "true");
    await herd.wait();
    const merged = await herd.merge("f/*");
    await b.send("echo both > file");
    await b.wait();
    const last = await b.merge();
    out([[...merged, last].map(({ name, outcome }) => name + " " + outcome), (await b.diff()).patch, (await thrown(plain.merge())).code]);`,
  );
  expect(seen).toEqual([["f/a landed", "f/b conflict", "f/b landed"], expect.stringContaining("-a\n+both"), "usage"]);
  expect(readFileSync(join(w.repo, "file"), "utf8")).toBe("both\n");

  const tip = await w.git("rev-parse", "HEAD");
  expect(JSON.parse((await w.herd("run", "--resume")).stdout)).toEqual(seen);
  expect(await w.git("rev-parse", "HEAD")).toBe(tip);
});

test("a resume tries again a merge that was refused", async () => {
  await using w = await world();
  put(w, "file", "mine");
  const outcomes = await flow(
    w,
    `const h = await sh("w", "echo w > file", { worktree: true });
    await h.wait();
    out((await h.merge()).outcome);`,
  );
  expect(outcomes).toBe("refused");
  rmSync(join(w.repo, "file"));
  expect((await w.herd("run", "--resume")).stdout).toBe('"landed"\n');
});
