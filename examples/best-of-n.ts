// Asks several agents the same question, and has a judge pick one answer. It needs zod in a node_modules nearby.
//   herd run examples/best-of-n.ts "Why is the build slow?" 3

import { herd } from "herd-toolkit";
import { z } from "zod";

const [question, count = "3"] = herd.context().args;
if (!question) throw new Error("Give the question.");

const answers = await Promise.all(Array.from({ length: Number(count) }, () => herd.ask(question)));

const Verdict = z.object({ best: z.int().min(1).max(answers.length), why: z.string() });
const numbered = answers.map((answer, i) => `# Answer ${i + 1}\n${answer}`).join("\n\n");
const { best, why } = await herd.ask(`Which answer is best?\n\n# Question\n${question}\n\n${numbered}`, {
  schema: Verdict,
});

console.log(`${answers[best - 1]}\n\nChosen because: ${why}`);
