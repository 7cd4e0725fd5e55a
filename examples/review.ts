// Reviews each file with an agent of its own, and has another sum up.
//   herd run examples/review.ts src/auth.ts src/session.ts

import { herd } from "herd-toolkit";

const files = herd.context().args;
if (files.length === 0) throw new Error("Name the files to review.");

await herd.scope(
  "review",
  async () => {
    await Promise.all(
      files.map((file, i) =>
        herd.spawn({ name: `fanout/file-${i}`, task: `Review ${file} for bugs. Change nothing.`, gc: "immediate" }),
      ),
    );
    const results = await herd.wait("fanout/*");
    const reviews = results.map(({ state, report }, i) => `# ${files[i]} (${state})\n${report ?? "No review."}`);
    console.log(await herd.ask(`List what these reviews found, the worst first.\n\n${reviews.join("\n\n")}`));
  },
  { killOnThrow: true },
);
