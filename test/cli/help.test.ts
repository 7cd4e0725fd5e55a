import { expect, test } from "bun:test";
import { helpFor } from "../../cmd/lib/cli/help.ts";
import { resolveInvocation } from "../../cmd/lib/cli/resolve.ts";
import root from "../../cmd/verbs.ts";
import { herdCommands } from "../support/command-lines.ts";
import { until, world } from "../support/world.ts";

async function everyCommand(target, title) {
  const below = Object.entries(target.subCommands ?? {}).map(async ([verb, load]) =>
    everyCommand((await load()).default, `${title} ${verb}`),
  );
  return [[title, target], ...(await Promise.all(below)).flat()];
}

const commands = (await everyCommand(root, "herd")).filter(([, { meta }]) => !meta.hidden);

test.each(commands)(
  "the help of %s describes all that it takes, and has examples that parse",
  async (title, target) => {
    const help = Bun.stripANSI(await helpFor(target, title));
    const reached = [];
    for (const example of target.meta.examples) {
      expect(help).toContain(`\n  ${example}\n`);
      const [[program, ...words]] = herdCommands(example.replace("--version", "version"));
      const invocation = await resolveInvocation(root, program, words);
      expect(invocation).toHaveProperty("command");
      reached.push(invocation.title.replace("herd-", "herd "));
    }
    expect(reached.filter((each) => `${each} `.startsWith(`${title} `))).not.toBeEmpty();
    for (const [name, arg] of Object.entries(target.args ?? {})) {
      expect(help).toContain(arg.type === "positional" ? `<${name}>` : `--${name}`);
      expect(arg.description).toBeTruthy();
    }
  },
);

test("help is plain in a pipe, hides herd's own commands, and wraps to a narrow terminal", async () => {
  await using w = await world();
  const { stdout } = await w.herd("--help");
  expect(stdout).toMatch(/^ {2}top +Watch the herd/m);
  expect(stdout).not.toMatch(/^ {2}(keep|hook) /m);
  expect(stdout).not.toContain("\x1b");

  const terminal = w.terminal(["herd-wait", "--help"], { cols: 60 });
  await until(() => terminal.screen().includes("Examples"));
  expect(terminal.screen()).toContain("Usage\n  herd-wait [flags] [<pattern>…]\n");
  expect(terminal.screen()).toMatch(/pattern {2}Names, ids or patterns.*\n {11}\S/);
});
