import { EXIT_CODES } from "./lib/base/errors";
import { safeText } from "./lib/base/text";
import { jsonFlag } from "./lib/cli/args";
import { command } from "./lib/cli/command";
import { type Diagnosis, diagnose } from "./lib/doctor";
import { colors } from "./lib/ui/colors";
import { withTildes } from "./lib/ui/home";
import { print } from "./lib/ui/print";
import { liveLines } from "./lib/ui/progress";
import { table } from "./lib/ui/table";

const STATUS_COLORS = { ok: "green", warning: "yellow", problem: "red" } as const;

function diagnosisText({ findings, usable }: Diagnosis): string {
  const paint = colors();
  const line = (text: string): string => withTildes(safeText(text).replaceAll("\n", " "));
  const rows = findings.flatMap(({ subject, status, detail, cure }) => [
    [paint[STATUS_COLORS[status]](status), line(subject), line(detail)],
    ...(cure ? [["", "", paint.cyan(`→ ${line(cure)}`)]] : []),
  ]);
  const verdict = usable.length > 0 ? `Ready to run: ${line(usable.join(", "))}.` : paint.red("No agent can run.");
  return `${table(rows)}\n\n${paint.bold(verdict)}`;
}

async function withSpinner(): Promise<Diagnosis> {
  using _ = liveLines(({ spinner }) => [`${spinner} Asking each program for its version`]);
  return await diagnose();
}

export default command({
  meta: {
    name: "doctor",
    description: "Check what herd needs, and say how to cure what is wrong",
    examples: ["herd doctor"],
  },
  args: { json: jsonFlag },
  async run({ args }) {
    const diagnosis = await withSpinner();
    print(diagnosis, { json: args.json, as: diagnosisText });
    return diagnosis.usable.length > 0 ? 0 : EXIT_CODES.environment;
  },
});
