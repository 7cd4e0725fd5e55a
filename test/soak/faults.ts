import { rmSync } from "node:fs";
import { argvOf, pidsMentioning, signal } from "../support/processes.ts";
import type { World } from "../support/world.ts";
import type { Random } from "./traffic.ts";

/** Each does one kind of harm, to this world's own processes and files, and says whether it found a victim. */
export function faults(w: World, random: Random) {
  function killOne(isVictim: (argv: string) => boolean) {
    const victims = pidsMentioning(w.home).filter((pid) => isVictim(argvOf(pid).join(" ")));
    if (victims.length > 0) signal(random.pick(victims), "SIGKILL");
    return victims.length > 0;
  }
  return {
    keeper: () => killOne((argv) => / keep \w+ \d+$/.test(argv)),
    agent: () => killOne((argv) => /^\S*claude |task\.sh$/.test(argv)),
    waiter: () => killOne((argv) => /^herd-wait /.test(argv)),
    folder() {
      rmSync(w.reportDir, { recursive: true, force: true, maxRetries: 5 });
      return true;
    },
    async herdr() {
      await w.stopHerdr(random.oneIn(2) ? "SIGKILL" : undefined);
      await w.startHerdr();
      return true;
    },
  };
}
