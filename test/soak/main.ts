import { soak } from "./run.ts";

// bun run soak [seed] [tasks]

const [seed = 1, tasks = 1000] = process.argv.slice(2).map(Number);
const { problems, harmed, outcomes } = await soak(seed, tasks);
console.log(`seed ${seed}, ${tasks} tasks\noutcomes: ${JSON.stringify(outcomes)}\nfaults: ${JSON.stringify(harmed)}`);
console.log(problems.length === 0 ? "Every promise held." : problems.join("\n"));
process.exit(problems.length === 0 ? 0 : 1);
