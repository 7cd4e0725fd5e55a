import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { world } from "../support/world.ts";

// It fails as the file `fail-read` or `fail-write` says, and is slow enough between the two for edits to race.
const CRONTAB = `#!/bin/sh
cd "$HOME" || exit 9
if [ "$1" = -l ]; then
  [ -e fail-read ] && { cat fail-read >&2; exit 1; }
  [ -e crontab ] || { echo "no crontab for tester" >&2; exit 1; }
  exec cat crontab
fi
[ -e fail-write ] && { cat fail-write >&2; exit 1; }
cat > "crontab.$$" && sleep 0.01 && mv "crontab.$$" crontab
`;

/** A world whose `crontab` program keeps its table in the scratch home. */
export async function cronWorld(options: Parameters<typeof world>[0] = {}) {
  const w = await world(options);
  const path = join(w.home, "crontab");
  writeFileSync(join(w.bin, "crontab"), CRONTAB, { mode: 0o755 });
  const table = () => (existsSync(path) ? readFileSync(path, "latin1") : "");
  return Object.assign(w, {
    table,
    setTable: (text: string) => writeFileSync(path, text, "latin1"),
    loop: async (verb: string, ...args: string[]) => JSON.parse((await w.herd("loop", verb, "--json", ...args)).stdout),

    /** Runs a loop's line as cron does: up to a bare %, in the home folder, with almost no environment. */
    fire(name: string, text = table()) {
      const line = text.split("\n").find((each) => each.endsWith(`:${name}`)) ?? "";
      const [command = ""] = Buffer.from(line, "latin1")
        .toString()
        .replace(/^(\S+ ){5}/, "")
        .split(/(?<!\\)%/);
      const env = ["/usr/bin/env", "-i", `HOME=${w.home}`, `PATH=${w.bin}:/usr/bin:/bin`];
      return w.run([...env, "/bin/sh", "-c", command.replaceAll("\\%", "%")], { cwd: w.home });
    },
  });
}
