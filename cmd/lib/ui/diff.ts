import { EXIT_CODES } from "../base/errors";
import { visibleText } from "../base/text";
import { ask, gitArgv, withoutRedirects } from "../git/run";
import { treeOf } from "../git/snapshot";
import type { DiffRange } from "../workers/worktrees/diff";
import { isTerminal } from "./colors";
import { note, outputLine } from "./print";

// biome-ignore lint/suspicious/noControlCharactersInRegex: the characters that start a terminal's sequences
const ESCAPES = /[\u001b\u0090\u009b\u009d-\u009f]/;

/** Hands the terminal to `git diff`, for the user's own pager and colours. Returns the exit code. */
export async function showDiff({ name, repo, from, to, landed }: DiffRange, stat: boolean): Promise<number> {
  if (landed) note(`${name} has landed. This is what it brought.`);
  if (treeOf(repo, from) === to) note(`${name} has changed nothing.`);
  // git and its pager pass a file's escape codes on to the terminal.
  const patch = isTerminal(1) && !stat ? ask(repo, ["diff-tree", "-p", "-M", from, to]) : "";
  if (ESCAPES.test(patch)) {
    note("It has escape codes, so it is shown with those written out, and with no pager.");
    outputLine(visibleText(patch));
    return 0;
  }
  // Ctrl-C is the pager's. If herd left, the shell would take the terminal from under it.
  process.on("SIGINT", () => {});
  const child = Bun.spawn([...gitArgv(repo), "diff", ...(stat ? ["--stat"] : []), from, to, "--"], {
    cwd: repo.path,
    env: withoutRedirects(repo.env ?? process.env),
    stdio: ["inherit", "inherit", "inherit"],
  });
  return (await child.exited) === 0 || child.signalCode ? 0 : EXIT_CODES.environment;
}
