import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const LIB = join(import.meta.dir, "../cmd/lib");

/** A folder may import from those on the rows below its own. docs/architecture.md has the same order. */
const LAYERS = [
  ["cli"],
  ["ui"],
  ["sdk", "doctor"],
  ["keeper", "dispatch", "loops"],
  ["workers"],
  ["kinds"],
  ["hosts", "git"],
  ["store"],
  ["base"],
];

const layerOf = (path: string) => LAYERS.findIndex((row) => row.includes(path.split("/")[0]));

test("imports point one way", () => {
  const upward = [...new Bun.Glob("**/*.ts").scanSync(LIB)]
    .filter((file) => file !== "index.ts")
    .flatMap((file) =>
      [...readFileSync(join(LIB, file), "utf8").matchAll(/(?:from |import\(|require\()"(\.[^"]*?)(?<!\.md|\.json)"/g)]
        .map(([, path]) => relative(LIB, join(LIB, dirname(file), path)))
        .filter((target) => target !== "index" || !file.startsWith("sdk/"))
        .filter((target) => target.split("/")[0] !== file.split("/")[0])
        .filter((target) => layerOf(file) < 0 || layerOf(target) <= layerOf(file))
        .map((target) => `${file} imports ${target}`),
    );
  expect(upward).toEqual([]);
});
