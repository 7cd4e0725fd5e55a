import { mkdirSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import * as t from "../e2e/workers.ts";
import { REAL_HERDR } from "../support/herdr/control.ts";
import { signal } from "../support/processes.ts";
import { stdoutOf } from "../support/run.ts";
import { until, type World, world } from "../support/world.ts";

/** A way to have Claude Code do a task. What it cannot do is left out. */
export interface Way {
  w: World;
  /** It takes seconds, and so gets fewer rounds. */
  slow?: boolean;
  /** Returns the function that stops the agent. */
  start(name: string, task: string): Promise<() => Promise<unknown>>;
  send?(name: string): string[];
  wait?(name: string): string[];
  /** Returns once it knows that all have finished. Without it, their reports say so. */
  finish?(names: string[]): Promise<unknown>;
  ask?: string[];
}

// orchestratr 0.1.0 starts agents with a call that herdr 0.7.5 changed, so it needs an older herdr.
const { HERD_BENCH_ORCR: ORCR, HERD_BENCH_ORCR_HERDR: ORCR_HERDR } = process.env;

const claudeArgs = (w: World) => ["--permission-mode", "acceptEdits", `--allowedTools=Edit(/${w.reportDir}/**)`];

const bare = (w: World): Way => ({
  w,
  async start(_, task) {
    const terminal = w.terminal(["claude", ...claudeArgs(w), "--", task], { env: { HERDR_ENV: undefined } });
    return async () => {
      signal(terminal.pid, "SIGKILL");
      await terminal.exited;
    };
  },
  ask: ["claude", "-p", "--permission-mode=acceptEdits"],
});

const plain = (w: World): Way => ({
  w,
  slow: true,
  async start(name, task) {
    const { root_pane } = await w.herdr("tab", "create", "--cwd", w.repo, "--no-focus");
    await until(() =>
      w.herdr("agent", "start", name, "--kind", "claude", "--pane", root_pane.pane_id, "--", ...claudeArgs(w)),
    );
    await w.herdr("agent", "prompt", name, task);
    return () => w.herdr("pane", "close", root_pane.pane_id);
  },
  send: (name) => ["herdr", "agent", "prompt", name],
  wait: (name) => ["herdr", "agent", "wait", name],
  async finish(names) {
    // Its wait returns at once for an agent that it has not yet seen at work.
    await until(() => names.every((name) => t.contents(t.reportPath(w, name))));
    await Promise.all(names.map((name) => w.herdr("agent", "wait", name)));
  },
});

const herd = (w: World): Way => ({
  w,
  async start(name, task) {
    await t.spawn(w, name, task);
    return () => w.herd("kill", name);
  },
  send: (name) => ["herd", "send", name],
  wait: (name) => ["herd-wait", name],
  finish: () => w.herd("wait"),
  ask: ["herd", "ask"],
});

/** It installs hooks in Claude's settings and runs servers of its own, so it needs a home to itself. */
async function orchestratr(w: World): Promise<Way> {
  await w.stopHerdr();
  rmSync(join(w.bin, "herdr"));
  symlinkSync(ORCR_HERDR, join(w.bin, "herdr"));
  for (const name of Object.keys(w.env)) if (name.startsWith("HERDR_")) delete w.env[name];
  // It asks for bypass mode. Here its Claude has the same permissions as the others.
  const link = join(w.bin, "claude");
  const claude = [readlinkSync(link), ...claudeArgs(w)].map(quote).join(" ");
  const drop = 'for word; do shift; [ "$word" = --dangerously-skip-permissions ] || set -- "$@" "$word"; done';
  rmSync(link);
  writeFileSync(link, `#!/bin/sh\n${drop}\nexec ${claude} "$@"\n`, { mode: 0o755 });
  mkdirSync(join(w.home, ".claude"), { recursive: true });
  await w.herdr("integration", "install", "claude");
  const orcr = async (...args: string[]) => stdoutOf(await w.run([ORCR, "agent", ...args]), args);
  return {
    w,
    slow: true,
    async start(name, task) {
      await orcr("run", "--name", name, "-p", task);
      return () => orcr("kill", name, "-y");
    },
    send: (name) => [ORCR, "agent", "send", name],
    wait: (name) => [ORCR, "agent", "wait", name],
    finish: (names) => orcr("wait", ...names),
    ask: [ORCR, "agent", "ask", "--name", "q{rand}", "-p"],
  };
}

/** Every way that this machine has. The stand-in for herdr has no `agent start`. */
export async function everyWay(stack: AsyncDisposableStack): Promise<Record<string, Way>> {
  async function home() {
    const w = stack.use(await world({ herdr: true }));
    mkdirSync(w.reportDir, { mode: 0o700 });
    return w;
  }
  const w = await home();
  return {
    bare: bare(w),
    ...(REAL_HERDR && { "plain herdr": plain(w) }),
    ...(ORCR && ORCR_HERDR && { orchestratr: await orchestratr(await home()) }),
    herd: herd(w),
  };
}
