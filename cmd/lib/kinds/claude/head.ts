import { join } from "node:path";
import { writePrivate } from "../../base/files";
import { describeExit, endProcess } from "../../base/process";
import { herdArgv } from "../../base/self";
import type { Agent, Launch, Listener } from "../types";
import { claudeArgv, HOOK_WAITS, pathRules, pluginFlag } from "./argv";
import { trackSession } from "./session";
import { PLAYBOOK, REFERENCES } from "./skill";
import type { HookPayload } from "./tab";

const commandRules = (commands: string[]): string[] => commands.map((command) => `Bash(${command}:*)`);

const READING = commandRules([
  "herd-wait",
  "herd wait",
  "herd ls",
  "herd logs",
  "herd events",
  "herd diff",
  "herd doctor",
]);

/** What `--autonomous` adds. */
export const ALL_COMMANDS = commandRules(["herd", "herd-spawn"]);

/** The head is a person's own conversation: herd gives it the playbook and wakes it, and never types at it. */
export function startHead(launch: Launch, listener: Listener): Agent {
  const skillDir = join(launch.privateDir, "skill");
  for (const [file, text] of Object.entries(REFERENCES)) writePrivate(join(skillDir, "references", file), text);
  const system = `${PLAYBOOK}\nYou are the head. The references/ folder named above is in ${skillDir}.\n`;

  const wake = {
    argv: herdArgv("hook", "wake"),
    asyncRewake: true,
    timeout: HOOK_WAITS,
    rewakeMessage: "herd:",
    rewakeSummary: "A worker has news",
  };
  const track = { argv: launch.hookArgv, async: true };
  // Esc ends a turn with no Stop, so each prompt arms the wake too.
  const plugin = pluginFlag(launch, { SessionStart: [wake], UserPromptSubmit: [wake, track], Stop: [wake] });
  // The user's own arguments come last, as they may end in a prompt.
  const rules = [...READING, ...pathRules("Read", skillDir, "/**")];
  const argv = claudeArgv({ ...launch, system, flags: { ...launch.flags, args: [] } }, rules);
  const child = Bun.spawn([...argv, plugin, ...launch.flags.args], {
    cwd: launch.cwd,
    env: launch.env,
    stdio: ["inherit", "inherit", "inherit"],
  });
  child.exited.then(async () =>
    listener.exited(describeExit(child), (await launch.pane?.read("text").catch(() => "")) ?? ""),
  );

  const session = trackSession(launch, listener);
  const never = (): Promise<never> => Promise.reject(new Error("herd never types at a head"));
  return {
    readiness: async () => "busy",
    send: never,
    interrupt: never,
    answer: never,
    poll: async () => {},
    catchUp: session.catchUp,
    stop: () => endProcess(child),
    async hook(payload) {
      const { session_id, transcript_path } = payload as HookPayload;
      session.is(session_id, transcript_path);
      return null;
    },
  };
}
