import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { copyCheckout, expectMainJob, newcomer, put, succeed } from "./newcomer.ts";
import { startRegistry } from "./registry.ts";

const SOURCES = {
  async tarball(w, checkout) {
    const file = join(w.home, "herd.tgz");
    await succeed(w, ["bun", "pm", "pack", "--filename", file], { cwd: checkout });
    rmSync(checkout, { recursive: true });
    return file;
  },
  async "git URL"(w, checkout) {
    const bare = join(w.home, "herd.git");
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"], ["clone", "--bare", ".", bare]]) {
      await w.git("-C", checkout, ...args);
    }
    rmSync(checkout, { recursive: true });
    return `git+${pathToFileURL(bare)}`;
  },
};

/** Files of a project that Bun would act on. Each leaves a trace if it does. */
function addBunSettings(dir) {
  put(join(dir, ".env"), "FROM_DOTENV=yes\n");
  put(join(dir, "trace.ts"), `require("node:fs").writeFileSync(${JSON.stringify(join(dir, "traced"))}, "");`);
  put(join(dir, "bunfig.toml"), 'preload = ["./trace.ts"]\n');
  put(join(dir, "tsconfig.json"), JSON.stringify({ compilerOptions: { paths: { "*": ["./trace.ts"] } } }));
}

test.each(Object.keys(SOURCES))("the commands installed from a %s do the main job", async (source) => {
  await using w = await newcomer();
  await using registry = startRegistry();
  await succeed(w, ["bun", "add", "-g", await SOURCES[source](w, copyCheckout(w))], { cwd: w.home, env: registry.env });
  addBunSettings(w.repo);

  await expectMainJob(w);
  await succeed(w, ["herd-spawn", "-k", "shell", "env", ".", "echo dotenv=$FROM_DOTENV."]);
  expect(await succeed(w, ["herd", "wait", "env"])).toContain("dotenv=.");
  expect(await succeed(w, ["herd-up", "--help"])).toContain("head");
  expect(await w.run(["herd-wait", "--", "--help"])).toMatchObject({ code: 2 });
  expect(existsSync(join(w.repo, "traced"))).toBe(false);
});

test.each(Object.keys(SOURCES))("a project that adds the %s can import the SDK and run a worker", async (source) => {
  await using w = await newcomer();
  await using registry = startRegistry();
  put(join(w.repo, "package.json"), "{}");
  await succeed(w, ["bun", "add", await SOURCES[source](w, copyCheckout(w))], { env: registry.env });
  put(
    join(w.repo, "flow.ts"),
    `import { herd } from "herd-toolkit";
     const worker = await herd.spawn({ name: "sum", cwd: ".", kind: "shell", task: "expr 40 + 2" });
     console.log((await worker.wait()).report);`,
  );

  expect(await succeed(w, ["bun", "flow.ts"])).toStartWith("42\n");
});
