import { describe, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, fail, gate, say } from "../support/world.ts";
import { done, scene, timesIn } from "./scenes.ts";

// An agent takes seconds to start, so each test follows one worker through several tasks.

const FLAGS = {
  codex: ["--model", "gpt-6.2-sol", "--effort", "high"],
  gemini: ["--model", "gemini-3.8-flash", "--allow", "run_shell_command(git tag free)"],
};

const LIMITS = {
  codex: fail(429, { type: "usage_limit_reached" }),
  gemini: fail(429, { message: "You have exhausted your daily quota", details: [dailyQuota()] }),
};

function dailyQuota() {
  return { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "RequestsPerDay" }] };
}

describe.each([
  ["codex", "tab"],
  ["codex", "headless"],
  ["gemini", "tab"],
  ["gemini", "headless"],
] as const)("%s, %s", (kind, host) => {
  test("takes a task, follow-ups, answers and steering, and resumes after a kill", async () => {
    await using s = await scene(kind, host);
    mkdirSync(join(s.repo, "roles/critic"), { recursive: true });
    writeFileSync(join(s.repo, "roles/critic/prompt.md"), "Be a harsh critic.");
    const text = '!touch ran\n\t"quoted" $(x) `y` 🐑';

    const first = s.model.script(bash("echo looked"), ...s.report("one"));
    await s.spawn(
      `${text} ${first}`,
      "--role",
      "critic",
      ...FLAGS[kind],
      ...(kind === "gemini" ? ["--allow", "run_shell_command(echo)"] : []),
    );
    await s.outcome(done("one"));
    const opening = await s.model.seen(first);
    expect(timesIn(opening, text)).toBe(1);
    expect(kind === "codex" ? opening.system : opening.lastText).toContain("Be a harsh critic.");
    expect(opening.model).toBe(FLAGS[kind][1] as string);
    if (kind === "codex") expect(opening.body.reasoning.effort).toBe("high");
    const calls = kind === "codex" ? 3 : 2;
    await s.reaches(({ tokens }) => tokens?.input === 100 * calls && tokens.output === 20 * calls);
    expect(await s.succeed("logs", "w", "--last-response")).toContain("one");
    expect((await s.succeed("logs", "w")).match(/echo looked/g)).toHaveLength(1);

    const long = `git tag allowed\n${Array.from({ length: 60 }, (_, n) => `touch f${n}`).join("\n")}`;
    const asks = s.model.script(
      ...(kind === "gemini" ? [bash("git tag free")] : []),
      bash(long, { escalate: true }),
      bash("git tag denied", { escalate: true }),
      ...s.report("two"),
    );
    await s.succeed("send", "w", asks);
    const { requests } = await s.outcome({ state: "blocked", requests: [{ type: "permission", summary: long }] });
    expect((await s.herd("send", "w", "no, do not run that")).code).toBe(4);
    expect(await s.git("tag")).not.toContain("allowed");
    await s.succeed("answer", "w", "allow", "--expect", requests[0].expect);
    await s.outcome({ state: "blocked", requests: [{ summary: "git tag denied" }] });
    await s.succeed("answer", "w", "deny", "--message", "Tags are frozen.");
    await s.outcome(done("two"));
    expect(await s.git("tag")).toBe(kind === "gemini" ? "allowed\nfree" : "allowed");
    expect(timesIn(s.model.requests(asks).at(-1) ?? opening, "Tags are frozen.")).toBe(1);

    const [slow, cut] = [gate(), gate()];
    const steered = s.model.script(slow.before(say("too late")));
    await s.succeed("send", "w", steered);
    await slow.reached;
    const steer = s.model.script(...s.report("three"));
    await s.succeed("send", "w", "--now", steer);
    await s.outcome(done("three"));
    expect(timesIn(await s.model.seen(steer), steered)).toBe(1);

    const killed = s.model.script(cut.before(say("too late")), ...s.report("four"));
    await s.succeed("send", "w", killed);
    await cut.reached;
    await s.succeed("kill", "w");
    await s.outcome({ state: "failed", reason: "killed", open: false });
    await s.succeed("resume", "w");
    await s.outcome(done("four"));
    const resumed = await s.model.seen(killed, 2);
    expect([timesIn(resumed, first), resumed.model]).toEqual([1, opening.model]);

    await s.succeed("send", "w", s.model.script(LIMITS[kind]));
    await s.outcome({ state: "stalled", detail: expect.stringMatching(/usage limit|daily quota/i), requests: null });
    const quiet = s.model.script(say("I think that is all."), ...s.report("five"));
    await s.succeed("send", "w", quiet);
    await s.outcome(done("five"));
    expect((await s.model.seen(quiet, 2)).lastText).toContain("you have not reported yet");
  }, 120_000);
});
