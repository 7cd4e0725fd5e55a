import { expect, test } from "bun:test";
import { resolveInvocation } from "../../cmd/lib/cli/resolve.ts";
import root from "../../cmd/verbs.ts";

const parse = (program: string, ...words: string[]) => resolveInvocation(root, program, words);

test("a flag's value is the next word, whatever it looks like", async () => {
  const { args } = await parse(
    "herd-spawn",
    "-a",
    "--no-x -h",
    "--allow",
    "-h",
    "--allow=a=b",
    "n",
    ".",
    "go",
    "--wait",
  );
  expect(args).toMatchObject({ args: "--no-x -h", allow: ["-h", "a=b"], task: "go", wait: true, json: false });
});

test.each(["-h", "--no-x", "--session=a", "- a list", "--wait for it", "-"])("%j is a task", async (task) => {
  expect((await parse("herd", "spawn", "n", ".", task)).args.task).toBe(task);
});

test("after -- even a flag is text, or goes to the agent", async () => {
  expect((await parse("herd-spawn", "n", ".", "--", "--wait")).args).toMatchObject({ task: "--wait", wait: false });
  expect((await parse("herd-up", "--", "--help")).args).toMatchObject({ dir: undefined, claude: ["--help"] });
});

test.each([
  [["spawn", "--modle", "x", "n", ".", "go"], "no flag --modle", "Did you mean --model?"],
  [["spawn", "n", ".", "--wiat"], "no flag --wiat", "Did you mean --wait?"],
  [["spawn", "n", ".", "--without-a-tab", "go"], "no flag --without-a-tab", "--headless, --wait"],
  [["spawn", "n", ".", "fix", "it"], 'did not expect "it"', "in quotes"],
  [["spawn", "n", "go"], "needs <name> <cwd> <task>, and was given only 2", "--help"],
  [["spawn", "n", ".", "go", "--gc", "soon"], "--gc cannot be soon", "auto, immediate, never"],
  [["wait", "--timeout"], "--timeout needs a value", "--help"],
  [["ls", "--all=yes"], "--all takes no value", "--help"],
  [["lgos", "a"], "no command lgos", "Did you mean logs?"],
  [["kil", "a"], "no command kil", "Did you mean kill?"],
  [["constructor"], "no command constructor", "--help"],
])("%j is a usage error", async (words, problem, hint) => {
  const error = await parse("herd", ...words).catch((thrown) => thrown);
  expect(error).toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(problem),
    hint: expect.stringContaining(hint),
  });
});
