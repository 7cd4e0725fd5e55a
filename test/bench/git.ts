import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stdoutOf } from "../support/run.ts";
import { type World, world } from "../support/world.ts";
import { median, type Row } from "./timing.ts";

const SIZES = [
  { files: 100, rounds: 9 },
  { files: 50_000, rounds: 3 },
];

/** Medians for a worktree's life, each step beside the plain git commands that do the same. */
export async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { files, rounds } of SIZES) {
    await using w = await world();
    await fillRepo(w, files);
    const samples: Row[] = [];
    for (let round = 0; round < rounds; round++) samples.push(...(await life(w, `w${round}`)));
    for (const [name, each] of Map.groupBy(samples, (row) => row.name)) {
      rows.push({
        name: `${name}, ${files.toLocaleString("en")} files`,
        herdMs: median(each.map(({ herdMs }) => herdMs)),
        baseline: each[0].baseline,
        baselineMs: median(each.map(({ baselineMs }) => baselineMs)),
      });
    }
  }
  return rows;
}

async function fillRepo(w: World, files: number) {
  for (let n = 0; n < files; n++) {
    const folder = join(w.repo, `pkg${Math.floor(n / 2500)}/dir${Math.floor(n / 50)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${n}.txt`), `line of file ${n}\n`.repeat(30));
  }
  await w.git("config", "gc.auto", "0");
  await w.git("add", ".");
  await w.git("commit", "--quiet", "--message", "Fill");
  await w.git("gc", "--quiet");
}

async function life(w: World, name: string): Promise<Row[]> {
  async function time(...argv: string[]) {
    const start = performance.now();
    stdoutOf(await w.run(argv), argv);
    return performance.now() - start;
  }
  const sh = (line: string) => time("sh", "-c", line);
  const edit = (file: string, who: string) => `echo ${name} >> pkg0/dir0/${file}; echo new > ${name}-${who}`;
  const plain = `../plain-${name}`;

  const returned = await time("herd-spawn", "-k", "shell", "--worktree", name, ".", edit("file0.txt", "herd"));
  const ended = returned + (await time("herd-wait", name));
  const added = await time("git", "worktree", "add", "-q", "-b", `plain/${name}`, plain);
  const edited = await sh(`cd ${plain}; ${edit("file1.txt", "plain")}; git add -AN; git diff --shortstat`);
  await w.git("commit", "--quiet", "--allow-empty", "--message", "Move on");

  const rows: [string, number, string, number][] = [
    ["herd-spawn --worktree returns", returned, "git worktree add", added],
    ["worktree spawn to result with changes", ended, "git worktree add, add -N, diff --shortstat", added + edited],
    [
      "herd diff",
      await time("herd", "diff", name),
      "git add -N, diff",
      await sh(`cd ${plain}; git add -AN; git diff HEAD`),
    ],
    [
      "herd merge",
      await time("herd", "merge", name),
      "git add, commit, merge, worktree remove, branch -d",
      await sh(`set -e; git -C ${plain} add -A; git -C ${plain} commit -qm work; git merge -q --no-edit plain/${name}
        git worktree remove ${plain}; git branch -qd plain/${name}`),
    ],
  ];
  return rows.map(([name, herdMs, baseline, baselineMs]) => ({ name, herdMs, baseline, baselineMs }));
}
