import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { fullPattern, nameIn, newName } from "../../cmd/lib/workers/names.ts";

test("a name nests under the scope unless it starts with a slash", () => {
  expect([newName("a/b", "p"), newName("/a", "p"), fullPattern("**", "p")]).toEqual(["p/a/b", "a", "p/**"]);
  expect(newName("{rand}/{rand}", "")).toMatch(/^[a-z0-9]{6}\/[a-z0-9]{6}$/);
});

test.each(["", "Fix Auth", "a//b", "a/", "-a", "..", "a*", "a\n", "a/".repeat(8).concat("a"), "a".repeat(65)])(
  "%j is refused",
  (name) => {
    expect(() => newName(name, "")).toThrow(expect.objectContaining({ code: "usage" }));
  },
);

test("whatever is accepted stays inside the report folder, and can be written back", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1-_/./\\ *\n\0é", "{rand}", "..", "a", "b"), maxLength: 6 });
  let accepted = 0;
  fc.assert(
    fc.property(text, fc.constantFrom("", "p", "a/b"), (given, scope) => {
      let name: string;
      try {
        name = newName(given, scope);
      } catch (error) {
        return void expect(error.code).toBe("usage");
      }
      accepted++;
      expect(join("/reports", name)).toBe(`/reports/${name}`);
      expect(fullPattern(nameIn(scope, name), scope)).toBe(name);
    }),
    { seed: 2, numRuns: 2000 },
  );
  expect(accepted).toBeGreaterThan(100);
});
