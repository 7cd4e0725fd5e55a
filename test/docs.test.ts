import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { resolveInvocation } from "../cmd/lib/cli/resolve.ts";
import root from "../cmd/verbs.ts";
import { herdCommands } from "./support/command-lines.ts";
import { world } from "./support/world.ts";

const TOP = join(import.meta.dir, "..");
const PAGES = ["README.md", "CHANGELOG.md", ...new Bun.Glob("{docs,skills}/**/*.md").scanSync(TOP)].sort();
const FENCED = /^```(\w*)\n(.*?)^```$/gms;

const read = (page: string) => readFileSync(join(TOP, page), "utf8");
const blocks = (text: string, language: string) =>
  [...text.matchAll(FENCED)].filter(([, tag]) => tag === language).map(([, , body]) => body);

/** Those in a shell block must be whole. Those in a sentence may leave out their arguments and a flag's value. */
function commandsIn(text: string) {
  const lines = blocks(text, "sh").flatMap((body) => body.replaceAll("\\\n", " ").split("\n"));
  const spans = [...text.replace(FENCED, "").matchAll(/`([^`]+)`/g)].map(([, span]) =>
    span.replaceAll("\\|", "|").replaceAll("\n", " "),
  );
  return [
    ...lines.flatMap(herdCommands).map((argv) => ({ argv, whole: true })),
    ...spans.flatMap(herdCommands).map((argv) => ({ argv, whole: false })),
  ];
}

async function problemWith({ argv: [program, ...words], whole }) {
  try {
    await resolveInvocation(root, program, words[0] === "--version" ? ["version"] : words);
    return [];
  } catch ({ message }) {
    return !whole && / needs (<|a value)/.test(message) ? [] : [`${[program, ...words].join(" ")}: ${message}`];
  }
}

test("commands are found wherever a page can hold one, and a wrong one is caught", async () => {
  const page = "`herd lss` and `git diff \\| herd ask --nope x y`\n```sh\nherd-spawn a\nherd ls && herd kil a # x\n```";
  expect((await Promise.all(commandsIn(page).map(problemWith))).flat()).toHaveLength(4);
  expect(PAGES.flatMap((each) => commandsIn(read(each))).length).toBeGreaterThan(200);
});

test.each(PAGES)("every herd command in %s parses, and every link leads somewhere", async (page) => {
  const text = read(page);
  expect((await Promise.all(commandsIn(text).map(problemWith))).flat()).toEqual([]);

  const links = [...text.replace(FENCED, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(TOP, target))) return true;
    const headings = () => read(target).matchAll(/^#+ (.*)/gm);
    const slug = (heading: string) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
    return anchor && !headings().some(([, heading]) => slug(heading) === anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the example settings are accepted", async () => {
  await using w = await world({ config: blocks(read("docs/settings.md"), "toml")[0] });
  const { findings } = await w.json("doctor");
  expect(findings.find(({ subject }) => subject === "settings")).toMatchObject({ status: "ok" });
});
