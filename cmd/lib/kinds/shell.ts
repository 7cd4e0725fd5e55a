import { join } from "node:path";
import type { Subprocess } from "bun";
import { writePrivate } from "../base/files";
import { describeExit, endGroup, startLogged } from "../base/process";
import { type Tail, tail } from "../base/tail";
import { safeText } from "../base/text";
import { commandOf } from "./child";
import type { Agent, Kind, Launch, Listener } from "./types";

/** The file in a shell worker's private folder that holds its newest command's output. */
export const SHELL_OUTPUT = "output.log";

/** The task is a command line. Its output is the report, and its exit code the status. */
export const shell: Kind = {
  name: "shell",
  command: ["sh"],
  args: [],
  reportsBy: "output",
  can: { headless: true, model: false, effort: false, allow: false, resume: true },
  start,
};

function start(launch: Launch, listener: Listener): Agent {
  const argv = [...commandOf(launch), ...launch.flags.args];
  const outputPath = join(launch.privateDir, SHELL_OUTPUT);
  let running: Subprocess | null = null;
  let output: Tail | null = null;

  function run(command: string): void {
    const script = writePrivate(join(launch.privateDir, "task.sh"), command.replaceAll("\r\n", "\n"));
    const { process: child, ended } = startLogged([...argv, script], { ...launch, log: outputPath });
    running = child;
    output = tail(outputPath);
    if (launch.pane) console.log(`$ ${safeText(command)}`);
    listener.turnStarted(null);
    ended.then(() => {
      show();
      if (running !== child) return;
      running = null;
      const failure = child.exitCode === 0 ? null : `The command ${describeExit(child)}.`;
      listener.turnEnded({ result: { path: outputPath, failure } });
    });
  }

  function show(): void {
    if (launch.pane) for (const chunk of output?.chunks() ?? []) console.write(chunk);
  }

  async function stop(): Promise<void> {
    const child = running;
    running = null;
    if (child) await endGroup(child);
  }

  if (launch.prompt !== null) run(launch.prompt);
  return {
    readiness: async () => (running ? "busy" : "ready"),
    send: async (command) => run(command),
    async interrupt() {
      await stop();
      listener.turnEnded({ interrupted: true });
    },
    answer: () => Promise.reject(new Error("a command makes no requests")),
    poll: async () => show(),
    catchUp() {},
    stop,
  };
}
