import { cpus } from "node:os";
import { REAL_HERDR } from "../support/herdr/control.ts";
import type { Row } from "./timing.ts";

// bun run bench [suite…] prints a Markdown table for each suite.

const SUITES = ["agent", "idle", "commands", "git", "sdk", "dispatch", "top"];

const figure = (value?: number) =>
  value === undefined ? "" : Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 4 });

function line({ name, herdMs, baseline = "", baselineMs, goal, note }: Row) {
  const ratio = baselineMs === undefined ? undefined : herdMs / baselineMs;
  const verdict = goal === undefined ? "" : `${ratio <= goal ? "meets" : "**misses**"} ${goal}`;
  return `| ${[name, figure(herdMs), baseline, figure(baselineMs), figure(ratio), [verdict, note].filter(Boolean).join("; ")].join(" | ")} |`;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
const unknown = chosen.find((suite) => !SUITES.includes(suite));
if (unknown) throw new Error(`There is no suite ${unknown}. Choose from: ${SUITES.join(", ")}`);

const herdr = REAL_HERDR ? (await Bun.$`${REAL_HERDR} --version`.text()).trim() : "the stand-in for herdr";
console.log(`${cpus().length} × ${cpus()[0].model}, ${process.platform}, Bun ${Bun.version}, ${herdr}`);
for (const suite of chosen) {
  const rows = await (await import(`./${suite}.ts`)).measure();
  console.log(`\n### ${suite}\n\n| measure | herd, ms | baseline | its ms | ratio | goal |\n|---|--:|---|--:|--:|---|`);
  console.log(rows.map(line).join("\n"));
}
process.exit(0);
