import { expect, test } from "bun:test";
import { appendFileSync, cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { devDependencies, version } from "../../package.json";
import { until } from "../support/world.ts";
import { copyCheckout, expectMainJob, newcomer, put, ROOT, succeed } from "./newcomer.ts";
import { startRegistry } from "./registry.ts";

/** The folders of an npm package and its platform's package, which hand over to the running Bun. */
function bunPackages(dir, runtime, bunVersion) {
  const manifest = (name, rest) => JSON.stringify({ name, version: bunVersion, ...rest });
  const scripts = { postinstall: "exit 1" };
  put(join(dir, "bun/package.json"), manifest("bun", { scripts, optionalDependencies: { [runtime]: bunVersion } }));
  put(join(dir, "runtime/package.json"), manifest(runtime));
  put(join(dir, "runtime/bin/bun"), `#!/bin/sh\nexec "${process.execPath}" "$@"\n`);
  return [join(dir, "bun"), join(dir, "runtime")];
}

test("with too old a Bun, it fetches one, and what it installs works after the checkout is deleted", async () => {
  await using w = await newcomer();
  const checkout = copyCheckout(w);
  const oldest = (await Bun.file(join(checkout, "package.json")).json()).engines.bun.slice(2);
  await using registry = startRegistry(...bunPackages(join(w.home, "packages"), "@oven/bun-here", oldest));
  put(join(w.bin, "bun"), "#!/bin/sh\necho 1.2.23\n");
  symlinkSync(Bun.which("npm"), join(w.bin, "npm"));

  await succeed(w, [join(checkout, "install.sh")], { env: registry.env });
  expect(registry.downloaded).toContain("@oven/bun-here");
  // zod is also the MCP SDK's dependency.
  expect(registry.downloaded.filter((name) => name in devDependencies && name !== "zod")).toEqual([]);
  expect(existsSync(join(checkout, "node_modules"))).toBe(false);

  rmSync(checkout, { recursive: true });
  await expectMainJob(w);
});

test("a worker that runs through an upgrade reports, and starts the one queued behind it", async () => {
  await using w = await newcomer();
  await using registry = startRegistry();
  const checkout = copyCheckout(w);
  const install = () => w.run([join(checkout, "install.sh")], { env: registry.env });
  expect(await install()).toMatchObject({ code: 0 });
  await w.herd("spawn", "-k", "shell", "first", ".", "touch began; until [ -e go ]; do sleep 0.05; done");
  await w.herd("spawn", "-k", "shell", "--after", "first", "second", ".", "herd --version");
  await until(() => existsSync(join(w.repo, "began")));

  const manifest = join(checkout, "package.json");
  put(manifest, JSON.stringify({ ...(await Bun.file(manifest).json()), version: "99.0.0" }));
  expect(await install()).toMatchObject({ code: 0, stdout: expect.not.stringContaining("moved") });
  put(join(w.repo, "go"), "");
  expect(await w.json("wait", "second")).toMatchObject([{ state: "done", report: expect.stringContaining("99.0.0") }]);

  appendFileSync(join(checkout, "cmd/herd.ts"), "const = ;");
  expect(await install()).toMatchObject({ code: 1, stderr: expect.stringContaining("could not be built") });
  expect(await succeed(w, ["herd", "--version"])).toBe("herd 99.0.0\n");
});

test("a release archive matches its checksum, and installs with no Bun", async () => {
  await using w = await newcomer();
  const checkout = copyCheckout(w);
  const runtime = join(w.home, "runtime");
  const name = `@oven/bun-${process.platform}-${process.arch.replace("arm64", "aarch64")}`;
  put(join(runtime, "package.json"), JSON.stringify({ name, version: Bun.version }));
  cpSync(process.execPath, join(runtime, "bin/bun"));
  await using registry = startRegistry(runtime);
  symlinkSync(join(ROOT, "node_modules"), join(checkout, "node_modules"));
  const platform = `${process.platform.replace("darwin", "macos")}-${process.arch}`;
  const release = `herd-${version}-${platform}`;

  await succeed(w, ["bun", "run", "release", platform], { cwd: checkout, env: registry.env });
  const check = Bun.which("sha256sum", w.env) ? ["sha256sum"] : ["shasum", "-a", "256"];
  await succeed(w, [...check, "-c", `${release}.tar.gz.sha256`], { cwd: join(checkout, "dist") });
  await succeed(w, ["tar", "-xzf", join(checkout, "dist", `${release}.tar.gz`)], { cwd: w.home });
  rmSync(checkout, { recursive: true });
  put(join(w.bin, "bun"), "#!/bin/sh\nexit 127\n");
  await succeed(w, [join(w.home, release, "install.sh")]);
  rmSync(join(w.home, release), { recursive: true });

  await expectMainJob(w);
  expect(existsSync(join(w.home, ".claude/skills/herd/references/commands.md"))).toBe(true);
});
