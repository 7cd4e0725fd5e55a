import { afterEach, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { configPath } from "../../cmd/lib/base/config.ts";
import { writePrivate } from "../../cmd/lib/base/files.ts";
import { checkedConfig } from "../../cmd/lib/kinds/index.ts";

const SAMPLE = `cap = 4\ngc_after = "2m"\n\n[kinds.claude]\nargs = "--model 'a b'"\n\n[projects."/no/such"]\ncheck = "npm test"\n`;

function load(text: string) {
  writePrivate(configPath(), text);
  return checkedConfig();
}

afterEach(() => rmSync(configPath(), { force: true }));

test("settings are laid over the defaults", () => {
  expect(load(SAMPLE)).toMatchObject({
    default_kind: "claude",
    cap: 4,
    gc_after: 120_000,
    kinds: { claude: { args: ["--model", "a b"] } },
    projects: { "/no/such": { check: "npm test" } },
  });
});

test("the file as people save it gives the same settings", () => {
  const clean = load(SAMPLE);
  for (const text of [
    `\ufeff${SAMPLE}`,
    SAMPLE.replaceAll("\n", "\r\n"),
    SAMPLE.replace("4", '"4"'),
    SAMPLE.replace("claude", "Claude"),
    `default_kind = "Claude"\n${SAMPLE}`,
  ]) {
    expect(load(text)).toEqual(clean);
  }
});

test.each([
  ["gc_afer = 1", "gc_afer is not a setting", "Did you mean gc_after?"],
  ["CAP = 1", "CAP is not a setting", "Did you mean cap?"],
  ["[kinds.codex]\narg = []", "kinds.codex.arg is not a setting", "Did you mean args?"],
  ["cap = 0", "cap must be a whole number", "cap = 8"],
  ['retention = "a month"', "retention must be a duration", "30d"],
  ["kinds = 3", "kinds must be a table", "[kinds]"],
  ["[kinds.cluade]\ncap = 2", "kinds.cluade is no kind", "Did you mean claude?"],
  ['default_kind = "codx"', "default_kind is codx", "Did you mean codex?"],
  ['[kinds.codex]\nmodel_flag = "-m"', "kinds.codex takes no model_flag", "Remove"],
  ["cap = ", "", "Correct the TOML"],
])("%j is named, with its file and the cure", (text, problem, cure) => {
  expect(() => load(text)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(`${configPath()}: ${problem}`),
      hint: expect.stringContaining(cure),
    }),
  );
});
