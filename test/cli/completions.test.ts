import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { until, world } from "../support/world.ts";

const w = await world();
beforeAll(async () => {
  mkdirSync(join(w.repo, "my sources"));
  await w.herd("spawn", "-k", "shell", "--gc", "immediate", "--wait", "older", ".", "true");
  await until(async () => (await w.json("ls")).length === 0);
  for (const name of ["fix-auth", "review/api"]) await w.herd("spawn", "-k", "shell", name, ".", "sleep 120");
});
afterAll(() => w[Symbol.asyncDispose]());

test.each([
  ["herd ki", ["kill"]],
  ["herd ke", []],
  ["herd help lo", expect.arrayContaining(["logs"])],
  ["herd completions ", ["bash", "zsh", "fish"]],
  ["herd logs ", ["fix-auth", "review/api"]],
  ["herd logs ol", ["older"]],
  ["herd logs /re", ["/review/api"]],
  ["herd logs --task 3 'fi", ["fix-auth"]],
  ["herd logs fix-auth --s", ["--screen"]],
  ["herd send fix-auth ", []],
  ["herd send fix-auth 'see --wa", []],
  ["A=1 /opt/bin/herd-wait fix-auth re", ["review/api"]],
  ["herd-spawn --gc ", ["auto", "immediate", "never"]],
  ["herd-spawn -a '-m x y' --after fix-auth,re", ["fix-auth,review/api"]],
  ["herd-spawn -k shell --wait tests ", [":folders"]],
  ["herd-up -- ", [":files"]],
  ["herd constructor ", []],
  ["herd loop ", ["create", "ls", "logs", "run", "stop", "pause", "resume", "rm"]],
  ["herd loop create n @daily --overlap ", ["skip", "queue"]],
  ["herd loop create n @daily -- ", [":files"]],
  ["herd run ", [":files"]],
  ["herd scaffold ", [":folders"]],
])("the line `%s` is offered what fits", async (line, words) => {
  const { stdout } = await w.herd("completions", "offer", "--", line);
  expect(stdout.match(/^[^\t\n]+/gm) ?? []).toEqual(words);
});

const SHELLS = {
  bash: [".bashrc", `PS1='$ '; eval "$(herd completions bash)"`],
  zsh: [".zshrc", `PS1='$ '; autoload -Uz compinit; compinit -u -D; eval "$(herd completions zsh)"`],
  fish: [
    ".config/fish/config.fish",
    "function fish_prompt; echo '$ '; end; set fish_autosuggestion_enabled 0; herd completions fish | source",
  ],
};

const TYPED = {
  "herd doc": "herd doctor",
  "herd logs --last": "herd logs --last-response",
  "herd kill fi": "herd kill fix-auth",
  "herd-wait rev": "herd-wait review/api",
  "herd-spawn -k she": "herd-spawn -k shell",
  "herd-spawn --gc=imm": "herd-spawn --gc=immediate",
  "herd-spawn next @fi": "herd-spawn next @fix-auth",
  "herd-up my": "herd-up my\\ sources/",
};

for (const [shell, [file, setup]] of Object.entries(SHELLS)) {
  const path = Bun.which(shell);
  test.skipIf(!path)(`${shell} completes verbs, flags, kinds, workers and folders`, async () => {
    // Without this folder, fish starts reading every man page in the background.
    for (const dir of [dirname(file), ".local/share/fish/generated_completions"])
      mkdirSync(join(w.home, dir), { recursive: true });
    writeFileSync(join(w.home, file), `${setup}\n`);
    const terminal = w.terminal([path, "-i"]);
    const shows = (line) =>
      until(
        () => `\n${terminal.screen()}`.endsWith(`\n${line}\n`),
        () => `${line} in:\n${terminal.screen()}`,
      );
    for (const [typed, completed] of Object.entries(TYPED)) {
      await shows("$");
      terminal.type(`${typed}\t`);
      await shows(`$ ${completed}`);
      terminal.type("\x15");
    }
  });
}
