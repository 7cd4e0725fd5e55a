import { Database } from "bun:sqlite";
import { join } from "node:path";
import { MIGRATIONS } from "../../cmd/lib/store/schema.ts";
import * as t from "../e2e/workers.ts";
import { cronWorld } from "../loops/crontab.ts";
import { flow } from "../sdk/flow.ts";
import { signal } from "../support/processes.ts";
import { storeOf } from "../support/store.ts";
import { contentsOf } from "./contents.ts";

// bun test/store/record.ts writes the fixture of a new format. That of a released one is never written again.

const base = join(import.meta.dir, `format-${MIGRATIONS.length}`);
await using w = await cronWorld();
const closing = ["--wait", "--gc", "immediate"];

await t.spawn(w, "review/auth", w.model.script(...t.reports(w, "review/auth", "No races 🐑")), ...closing);
await w.herd("send", "review/auth", w.model.script(...t.reports(w, "review/auth", "Nor in the tests")), "--wait");
await t.shell(w, "fix", "echo new > file; echo fixed", "--worktree", "--check", "test -e file", ...closing);
await w.herd("merge", "fix");
await w.herd("spawn", "-k", "shell", ...closing, "broken", ".", "echo oops; false");
await flow(w, 'await (await sh("step", "echo one", { gc: "immediate" })).wait(); out(null)');
await w.loop("create", "nightly", "0 2 * * *", "--timeout", "25m", "--", "echo", "ran");
await w.loop("run", "nightly");
await t.shell(w, "unread", "echo kept", "--gc", "immediate");
for (const name of ["review/auth", "broken", "step", "unread"]) await t.closes(w, name);

const id = await t.shell(w, "running", "sleep 600");
await t.shell(w, "queued", "echo later", "--after", "running");
await t.reaches(w, "running", "working");
await Bun.write(`${base}.json`, `${JSON.stringify(await contentsOf(w), null, 2)}\n`);

// As a power cut would leave it.
signal(await t.keeperOf(id), "SIGKILL");
using store = new Database(storeOf(w));
store.run("PRAGMA wal_checkpoint(TRUNCATE)");
await Bun.write(`${base}.db`, Bun.file(storeOf(w)));
