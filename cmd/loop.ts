import type { Group } from "./lib/cli/command";

export default {
  meta: {
    name: "loop",
    description: "Run a command on a schedule, by the system's cron",
    examples: ['herd loop create nightly "0 2 * * *" --timeout 25m -- herd run nightly.ts', "herd loop ls"],
  },
  subCommands: {
    create: () => import("./loop/create"),
    ls: () => import("./loop/ls"),
    logs: () => import("./loop/logs"),
    run: () => import("./loop/run"),
    stop: () => import("./loop/stop"),
    pause: () => import("./loop/pause"),
    resume: () => import("./loop/resume"),
    rm: () => import("./loop/rm"),
  },
} satisfies Group as Group;
