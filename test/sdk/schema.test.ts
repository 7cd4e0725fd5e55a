import { expect, test } from "bun:test";
import { z } from "zod";
import { checkAnswer, formatRequest } from "../../cmd/lib/sdk/schema.ts";

const Score = z.object({ n: z.number() });

test.each([
  '{"n": 1}',
  '```json\r\n{"n": 1}\r\n```\r\n',
  'I ran [this]:\n```sh\nls\n```\nSo:\n```\n{"n": 1}\n```',
  'Here it is: {"n": 1}\n\nSTATUS: done',
])("the value in %j is found", async (answer) => {
  expect(await checkAnswer(answer, Score)).toEqual({ value: { n: 1 } });
});

test.each(["", "no idea", '{"n": 1} or {"n": 2}', '```\n{"n": 1}\n```\n```\n{"n": 2}\n```'])(
  "nothing is guessed from %j",
  async (answer) => {
    expect(await checkAnswer(answer, Score)).toEqual({ problems: "- It is not one JSON value." });
  },
);

test("any Standard Schema will do, also one that is asynchronous and has no JSON Schema", async () => {
  const validate = async (value) =>
    value === null ? { value } : { issues: [{ message: "no", path: [{ key: "a" }, 0] }] };
  const schema = { "~standard": { validate } };
  expect(await checkAnswer("null", schema)).toEqual({ value: null });
  expect(await checkAnswer("1", schema)).toEqual({ problems: "- a.0: no" });
  expect(formatRequest(schema)).toBe(formatRequest(z.date()));
  expect(formatRequest(Score)).toContain('"required":["n"]');
});
