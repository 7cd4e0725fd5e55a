import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS, fakeRelease, newcomer, put, succeed } from "./newcomer.ts";

const list = (...path) => readdirSync(join(...path)).sort();
const text = (...path) => readFileSync(join(...path), "utf8");
const backups = (output) => [...output.matchAll(/was moved to (.*)/g)].map((match) => match[1]);

test("an upgrade replaces the binary and the whole skill, and keeps no copies", async () => {
  await using w = await newcomer();
  await succeed(w, [fakeRelease(w, "1.0.0")]);
  const output = await succeed(w, [fakeRelease(w, "2.0.0")]);

  expect(output).not.toMatch(/moved|PATH/);
  expect(list(w.home, ".local/bin")).toEqual(COMMANDS);
  expect(readlinkSync(join(w.home, ".local/bin/herd-up"))).toBe("herd");
  expect(await succeed(w, ["herd-wait"])).toBe("herd 2.0.0\n");
  for (const agent of [".claude", ".agents"]) {
    expect(list(w.home, agent, "skills")).toEqual(["herd"]);
    expect(list(w.home, agent, "skills/herd/references")).toEqual(["2.0.0.md"]);
  }
});

test("what is not its own is kept, where no agent takes it for a skill", async () => {
  await using w = await newcomer();
  put(join(w.home, ".local/bin/herd"), '#!/bin/sh\ntouch "$HOME/ran"\n');
  put(join(w.home, "dotfiles/wait"), "mine");
  symlinkSync(join(w.home, "dotfiles/wait"), join(w.home, ".local/bin/herd-wait"));
  put(join(w.home, ".claude/skills/herd/SKILL.md"), "my skill");

  const [binary, link, skill] = backups(await succeed(w, [fakeRelease(w)]));

  expect(text(binary)).toContain("touch");
  expect(text(link)).toBe("mine");
  expect(text(skill, "SKILL.md")).toBe("my skill");
  expect(skill).not.toContain("skills");
  expect(list(w.home, ".claude/skills")).toEqual(["herd"]);
  expect(existsSync(join(w.home, "ran"))).toBe(false);
});

test("edits to the skill survive an upgrade", async () => {
  await using w = await newcomer();
  await succeed(w, [fakeRelease(w, "1.0.0")]);
  put(join(w.home, ".claude/skills/herd/references/mine.md"), "my notes");

  const kept = backups(await succeed(w, [fakeRelease(w, "2.0.0")]));
  expect(kept.map((skill) => text(skill, "references/mine.md"))).toEqual(["my notes"]);
});

test("uninstalling removes its own files, and leaves changed ones and the state", async () => {
  await using w = await newcomer();
  const script = fakeRelease(w);
  await succeed(w, [script]);
  put(join(w.home, ".local/bin/herd-up"), "mine");
  put(join(w.home, ".agents/skills/herd/SKILL.md"), "edited");
  put(join(w.home, ".local/state/herd/data/notes"), "work");

  expect(await succeed(w, [script, "--uninstall"])).toContain(join(w.home, ".local/state/herd"));
  expect(list(w.home, ".local/bin")).toEqual(["herd-up"]);
  expect(list(w.home, ".claude/skills")).toEqual([]);
  expect(text(w.home, ".agents/skills/herd/SKILL.md")).toBe("edited");
  expect(text(w.home, ".local/state/herd/data/notes")).toBe("work");
  expect(await succeed(w, [script, "--uninstall"])).toContain("nothing was removed");
});

test("two agents may share one skills folder", async () => {
  await using w = await newcomer();
  mkdirSync(join(w.home, ".agents/skills"), { recursive: true });
  mkdirSync(join(w.home, ".claude"), { recursive: true });
  symlinkSync("../.agents/skills", join(w.home, ".claude/skills"));
  await succeed(w, [fakeRelease(w, "1.0.0")]);
  const script = fakeRelease(w, "2.0.0");

  expect(backups(await succeed(w, [script]))).toEqual([]);
  await succeed(w, [script, "--uninstall"]);
  expect(list(w.home, ".agents/skills")).toEqual([]);
});

test("the folders can be chosen, and the line that it prints puts herd on the PATH", async () => {
  await using w = await newcomer();
  const script = fakeRelease(w);
  const env = { HERD_BIN_DIR: "~/it's $my bin/", CLAUDE_CONFIG_DIR: "claude work" };

  const [line] = (await succeed(w, [script], { env })).match(/export PATH.*/);
  expect(await succeed(w, ["sh", "-c", `${line}; herd-up`])).toBe("herd 1.0.0\n");
  expect(text(w.repo, "claude work/skills/herd/SKILL.md")).toBe("skill 1.0.0\n");

  expect(await succeed(w, [script, "--uninstall"])).toContain("it's $my bin/herd-up");
  await succeed(w, [script, "--uninstall"], { env });
  expect(list(w.home, "it's $my bin")).toEqual([]);
});

test("it says when another herd comes first on the PATH", async () => {
  await using w = await newcomer();
  put(join(w.home, "first/herd"), "#!/bin/sh\n");
  const env = { PATH: `${w.home}/first:${w.env.PATH}`, SHELL: "/usr/bin/fish" };
  expect(await succeed(w, [fakeRelease(w)], { env })).toMatch(/comes first.*first\/herd\n.*\n {2}fish_add_path/);
});

test.skipIf(["codex", "gemini"].some((name) => Bun.which(name, { PATH: "/usr/bin:/bin" })))(
  "without Codex and Gemini, only Claude Code gets the skill",
  async () => {
    await using w = await newcomer();
    for (const name of ["codex", "gemini"]) rmSync(join(w.bin, name));
    await succeed(w, [fakeRelease(w)]);
    expect(existsSync(join(w.home, ".agents"))).toBe(false);
  },
);

test("a binary that does not run, a folder that cannot be made or a wrong flag changes nothing", async () => {
  await using w = await newcomer();
  await succeed(w, [fakeRelease(w, "1.0.0")]);
  const script = fakeRelease(w, "2.0.0");
  const refusal = (code, words) => ({ code, stderr: expect.stringContaining(words) });

  expect(await w.run([script, "--uninstal"])).toMatchObject(refusal(2, "--uninstall"));
  const env = { CLAUDE_CONFIG_DIR: join(w.repo, "README.md") };
  expect(await w.run([script], { env })).toMatchObject(refusal(1, "Cannot write to"));
  put(join(dirname(script), "herd"), "#!/bin/sh\nexit 126\n");
  expect(await w.run([script])).toMatchObject(refusal(1, "does not run here"));

  expect(await succeed(w, ["herd"])).toBe("herd 1.0.0\n");
  expect(list(w.env.TMPDIR)).toEqual([]);
});

test("on macOS, a binary whose signature does not fit is signed", async () => {
  await using w = await newcomer();
  put(join(w.bin, "uname"), "#!/bin/sh\necho Darwin\n");
  put(join(w.bin, "codesign"), '#!/bin/sh\nfor f; do :; done\n[ "$1" != --verify ] && echo "# signed" >>"$f"\n');
  await succeed(w, [fakeRelease(w)]);
  expect(text(w.home, ".local/bin/herd")).toEndWith("# signed\n");
});
