import { expect, test } from "bun:test";
import { join } from "node:path";
import { MIGRATIONS } from "../../cmd/lib/store/schema.ts";
import * as t from "../e2e/workers.ts";
import { cronWorld } from "../loops/crontab.ts";
import { storeOf } from "../support/store.ts";
import { contentsOf } from "./contents.ts";

test.each(MIGRATIONS.map((_, index) => index + 1))(
  "a store of format %d opens whole, and takes new work",
  async (format) => {
    const base = join(import.meta.dir, `format-${format}`);
    const stored = await Bun.file(`${base}.json`).json();
    await using w = await cronWorld({ config: 'retention = "36500d"' });
    await Bun.write(storeOf(w), Bun.file(`${base}.db`));

    const found = await contentsOf(w);
    const [running, queued] = stored.workers.splice(-2);
    expect({ ...found, events: found.events.slice(0, stored.events.length) }).toMatchObject({
      ...stored,
      workers: [
        ...stored.workers,
        { id: running.id, task: running.task, state: "failed", reason: "lost" },
        { id: queued.id, task: queued.task, state: "failed", reason: "dependency" },
      ],
    });

    await t.shell(w, "new", "echo next", "--after", "unread");
    expect(await t.result(w, "new")).toMatchObject({ state: "done", report: "next\n" });
  },
);
