import { expect, test } from "bun:test";
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "./support/agents.ts";
import { world } from "./support/world.ts";

/** A world with none of the real agents but those in `keep`, and with `programs` as shell scripts. */
async function machine({ keep = [], programs = {}, ...options }) {
  const w = await world(options);
  for (const name of [...AGENTS.filter((agent) => !keep.includes(agent)), ...Object.keys(programs)])
    rmSync(join(w.bin, name), { force: true });
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(w.bin, name), script.startsWith("#!") ? script : `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return Object.assign(w, {
    async doctor(env = {}) {
      const { code, stdout } = await w.run(["herd", "doctor", "--json"], { env: { PATH: w.bin, ...env } });
      const { findings, usable } = JSON.parse(stdout);
      for (const { status, cure } of findings) expect(cure === null).toBe(status === "ok");
      return { code, usable, ...Object.fromEntries(findings.map((finding) => [finding.subject, finding])) };
    },
  });
}

const CLAUDE = { claude: "echo '2.1.0 (Claude Code)'" };

test("doctor gives the versions of herdr, its server, git and the real Claude Code", async () => {
  await using w = await machine({ herdr: true, keep: ["claude"] });
  const { code, stdout } = await w.herd("doctor");
  for (const subject of ["herd", "herdr", "herdr server", "claude", "git"])
    expect(stdout).toMatch(new RegExp(`^ok +${subject} +\\d+\\.\\d+\\.\\d+, at `, "m"));
  expect(stdout).toMatch(/^ok +store +~\/.local\/state\/herd\/herd.db, with 0 open workers$/m);
  expect(stdout).toEndWith("Ready to run: claude.\n");
  expect(code).toBe(0);

  await w.stopHerdr();
  expect((await w.doctor())["herdr server"]).toMatchObject({ status: "problem" });
});

test("with no agent it exits 8, and what is only missing is a warning", async () => {
  await using w = await machine({});
  const warned = { status: "warning" };
  const found = await w.doctor();
  expect(found).toMatchObject({ code: 8, usable: [], herdr: warned, git: warned, cron: warned, skill: warned });
  expect(found.claude).toMatchObject({ status: "problem", cure: expect.stringContaining("npm install") });
});

test.each([
  ["fails", "echo 'Cannot find module cli.js' >&2; exit 1", "exited with code 1: Cannot find module cli.js"],
  ["has lost its interpreter", "#!/nowhere/node\n", "cannot be started"],
])("an agent that %s cannot run", async (_, claude, detail) => {
  await using w = await machine({ programs: { claude } });
  expect(await w.doctor()).toMatchObject({ code: 8, claude: { detail: expect.stringContaining(detail) } });
});

test("an old herdr, an old git and a cron with no daemon are named", async () => {
  await using w = await machine({
    programs: { ...CLAUDE, herdr: "echo herdr 0.6.1", git: "echo git version 2.34.1", crontab: "", ps: "echo init" },
  });
  const { code, herdr, git, cron } = await w.doctor();
  expect(herdr.detail).toMatch(/0\.6\.1.*0\.7\.5 or later/);
  expect(git.detail).toMatch(/2\.34\.1.*2\.38 or later/);
  expect(cron.status).toBe(process.platform === "darwin" ? "ok" : "warning");
  expect(code).toBe(0);
});

test("broken settings, a damaged store and a bad report folder are each reported, with all the rest", async () => {
  await using w = await machine({ programs: CLAUDE, config: "capp = 3" });
  const store = join(w.home, ".local/state/herd/herd.db");
  mkdirSync(join(store, ".."), { recursive: true });
  writeFileSync(store, "not a database, and long enough to have a header".repeat(9));
  const found = await w.doctor({ HERD_REPORT_DIR: join(w.repo, "README.md/reports") });
  expect(found).toMatchObject({ code: 8, claude: { status: "ok" }, settings: { cure: "Did you mean cap?" } });
  expect(found.store.cure).toContain("Move herd.db");
  expect(found.reports.cure).toContain("HERD_REPORT_DIR");
  expect(readFileSync(store, "utf8")).toStartWith("not a database");
});

test("the installed skill is compared with the binary's, wherever Claude's folder is", async () => {
  await using w = await machine({ programs: CLAUDE });
  const env = { CLAUDE_CONFIG_DIR: join(w.home, "elsewhere") };
  const skill = join(env.CLAUDE_CONFIG_DIR, "skills/herd");
  cpSync(join(import.meta.dir, "../skills/herd"), skill, { recursive: true });
  const text = readFileSync(join(skill, "SKILL.md"), "utf8");
  writeFileSync(join(skill, "SKILL.md"), `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect((await w.doctor(env)).skill.status).toBe("ok");
  appendFileSync(join(skill, "references/commands.md"), "An older flag.");
  expect((await w.doctor(env)).skill.detail).toEndWith("in references/commands.md.");
  writeFileSync(join(w.bin, "codex"), "#!/bin/sh\necho codex-cli 0.1.0\n", { mode: 0o755 });
  expect((await w.doctor(env)).skill.detail).toContain(`none in ${w.home}/.agents/skills/herd`);
});

test("settings for a folder that is no project are a warning", async () => {
  await using w = await world({ config: '[projects."~/prj"]\ncheck = "true"' });
  const { findings, usable } = await w.json("doctor");
  expect(findings.find(({ subject }) => subject === "settings")).toMatchObject({
    status: "warning",
    detail: expect.stringContaining("prj is no project"),
  });
  expect(usable).toContain("claude");
});
