import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as t from "../e2e/workers.ts";
import { multiplyRecords } from "../support/store.ts";
import { gate, until, type World, world } from "../support/world.ts";

// What a machine can do to herd. Each test needs a Linux tool, and is skipped without it.

const works = (...argv: string[]) => Boolean(Bun.which(argv[0])) && Bun.spawnSync(argv).success;
const CAN_MOUNT = works("unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp");
const stateOf = (w: World) => join(w.home, ".local/state/herd");

/** Returns a way to run commands with the state folder on a small disk, which no other process sees. */
async function smallDisk(w: World) {
  mkdirSync(stateOf(w), { recursive: true });
  const mount = 'mount -t tmpfs -o size=4m none "$0" && echo mounted && exec sleep 600';
  const holder = w.start(["unshare", "-rm", "sh", "-c", mount, stateOf(w)]);
  await until(() => holder.output.stdout.includes("mounted"));
  const enter = ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials", `--wd=${w.repo}`];
  return (...argv: string[]) => w.run([...enter, ...argv]);
}

test.if(CAN_MOUNT)("on a full disk a spawn is refused, and a report written meanwhile is kept", async () => {
  await using w = await world();
  const run = await smallDisk(w);
  const thinking = gate();
  const [writes, ends] = t.reports(w, "a", "found it");
  const mark = w.model.script(thinking.before(writes), ends);
  await run("herd-spawn", "a", ".", mark);
  await run("herd-spawn", "-k", "shell", "--after", "a", "b", ".", "echo next");
  await thinking.reached;

  const filler = join(stateOf(w), "filler");
  await run("sh", "-c", 'cat /dev/zero > "$0"', filler);
  const refused = await run("herd-spawn", "-k", "shell", "c", ".", "touch ran");
  expect(refused).toMatchObject({ code: 8, stderr: expect.stringContaining("disk is full") });
  thinking.open();
  await w.model.seen(mark, 2);

  await run("rm", filler);
  expect(JSON.parse((await run("herd-wait", "--json")).stdout)).toMatchObject([
    { name: "a", state: "done", report: "found it\nSTATUS: done\n" },
    { name: "b", state: "done", report: "next\n" },
  ]);
  expect(await Bun.file(join(w.repo, "ran")).exists()).toBe(false);
});

test.if(CAN_MOUNT)("a read-only store refuses a spawn, and keeps its results", async () => {
  await using w = await world();
  await t.shell(w, "a", "echo kept", "--gc", "immediate");
  await t.closes(w, "a");
  const mount = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"';
  const readOnly = (...argv: string[]) => w.run(["unshare", "-rm", "sh", "-c", mount, stateOf(w), ...argv]);
  for (const argv of [["herd-spawn", "-k", "shell", "b", ".", "true"], ["herd-wait"]]) {
    expect(await readOnly(...argv)).toMatchObject({
      code: 8,
      stderr: expect.stringContaining("cannot be read or written"),
    });
  }
  expect(await w.json("wait")).toMatchObject([{ name: "a", report: "kept\n" }]);
});

test.if(works("faketime", "-f", "+1d", "true"))(
  "a clock that jumps a year ends, repeats and forgets nothing",
  async () => {
    await using w = await world();
    const at = (jump: string, ...argv: string[]) =>
      w.run(["faketime", "--exclude-monotonic", "-f", jump, "herd", ...argv]);
    const hold = t.latch(w, "a");
    await t.shell(w, "unread", "echo kept", "--gc", "immediate");
    await t.closes(w, "unread");
    await t.shell(w, "a", `echo >> starts; ${hold.command}`, "--timeout", "1h");
    await t.reaches(w, "a", "working");
    await at("+365d", "spawn", "-k", "shell", "--after", "a", "ahead", ".", "echo >> starts");
    await at("-365d", "spawn", "-k", "shell", "--after", "ahead", "behind", ".", "echo >> starts");
    const ahead = await t.view(w, "ahead");
    expect(Date.parse(ahead.createdAt) - Date.now()).toBeGreaterThan(364 * 86_400_000);
    for (const jump of ["+365d", "-365d"]) expect((await at(jump, "wait", "a", "--timeout", "100ms")).code).toBe(3);

    hold.release();
    const results = JSON.parse((await at("+365d", "wait", "--json")).stdout);
    expect(results.map(({ name, state }) => `${name} ${state}`)).toEqual(
      ["unread", "a", "ahead", "behind"].map((name) => `${name} done`),
    );
    expect(t.contents(join(w.repo, "starts"))).toBe("\n\n\n");
  },
);

test.if(works("prlimit", "--data=1000000000", "true"))("each limit holds in 512 MiB of memory", async () => {
  await using w = await world();
  // Keepers inherit the cap.
  const capped = (line: string) => w.run(["prlimit", `--data=${512 * 2 ** 20}`, "sh", "-c", line]);
  const refusal = (code: number, limit: string) => ({ code, stderr: expect.stringContaining(limit) });
  writeFileSync(join(w.repo, "task"), `echo fits #${"x".repeat(2 ** 20 - 11)}`);
  expect((await capped("herd-spawn -k shell --wait most . - < task")).stdout).toContain("fits");
  expect(await capped("yes | herd-spawn endless . -")).toMatchObject(refusal(2, "limit of 1 MiB"));

  const report = (bytes: number) => `herd-spawn -k shell --wait --json loud . 'yes | head -c ${bytes}'`;
  expect(JSON.parse((await capped(report(2 ** 24))).stdout)[0].report).toHaveLength(2 ** 24);
  expect((await capped(report(2 ** 24 + 1))).stdout).toContain("limit of 16 MiB");

  await t.shell(w, "hold", t.latch(w, "hold").command);
  const id = await t.shell(w, "queued", "true", "--after", "hold");
  multiplyRecords(w, id, 10_000);
  expect(await capped("herd-spawn -k shell more . true")).toMatchObject(refusal(7, "limit of 10000 tasks"));
  expect(JSON.parse((await capped("herd ls --json")).stdout).filter(({ state }) => state === "queued")).toHaveLength(
    10_000,
  );
});
