import { EXIT_CODES } from "../base/errors";
import { gitArgv, withoutRedirects } from "../git/run";
import { treeOf } from "../git/snapshot";
import type { DiffRange } from "../workers/worktrees/diff";
import { note } from "./print";

/** Hands the terminal to `git diff`, for the user's own pager and colours. Returns the exit code. */
export async function showDiff({ name, repo, from, to, landed }: DiffRange, stat: boolean): Promise<number> {
  if (landed) note(`${name} has landed. This is what it brought.`);
  if (treeOf(repo, from) === to) note(`${name} has changed nothing.`);
  // Ctrl-C is the pager's. If herd left, the shell would take the terminal from under it.
  process.on("SIGINT", () => {});
  const child = Bun.spawn([...gitArgv(repo), "diff", ...(stat ? ["--stat"] : []), from, to, "--"], {
    cwd: repo.path,
    env: withoutRedirects(repo.env ?? process.env),
    stdio: ["inherit", "inherit", "inherit"],
  });
  return (await child.exited) === 0 || child.signalCode ? 0 : EXIT_CODES.environment;
}
