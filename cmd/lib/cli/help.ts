import { renderUsage } from "citty";
import { colors } from "../ui/colors";
import type { Command, Group } from "./command";

export async function helpFor(target: Command | Group, title: string): Promise<string> {
  const subCommands =
    "subCommands" in target
      ? Object.fromEntries(
          Object.entries(target.subCommands).map(([verb, load]) => [
            verb,
            async () => ({ meta: (await load()).default.meta }),
          ]),
        )
      : undefined;
  const usage = await renderUsage({
    meta: { ...target.meta, name: title },
    args: "args" in target ? target.args : {},
    subCommands,
  });
  const { bold, underline, isColorSupported } = colors();
  const examples = target.meta.examples.map((example) => `  ${example}`).join("\n");
  const text = `${usage.trimEnd()}\n\n${underline(bold("EXAMPLES"))}\n\n${examples}\n`;
  // citty colours its text even for a pipe.
  return (isColorSupported ? text : Bun.stripANSI(text)).replace(/ +$/gm, "");
}
