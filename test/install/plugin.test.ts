import { expect, test } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../herdr-plugin.toml";
import { version } from "../../package.json";
import { REAL_HERDR } from "../support/herdr/control.ts";
import { until, world } from "../support/world.ts";
import { newcomer, put, ROOT } from "./newcomer.ts";

const HEAD = manifest.actions.find(({ id }) => id === "head").command;

function project(w) {
  const dir = join(w.home, `my "próject" $x \\n`);
  mkdirSync(dir);
  w.trust(dir);
  return dir;
}

test("the plugin has the package's version", () => {
  expect(manifest.version).toBe(version);
});

test("the head opens in the focused pane's folder, whatever text is selected", async () => {
  await using w = await world({ herdr: true });
  const dir = project(w);
  const context = { workspace_cwd: w.repo, focused_pane_cwd: dir, selected_text: ',"focused_pane_cwd":"/"' };

  const result = await w.run(HEAD, { cwd: ROOT, env: { HERDR_PLUGIN_CONTEXT_JSON: JSON.stringify(context) } });
  expect(result).toMatchObject({ code: 0 });
  expect(await w.json("ls")).toMatchObject([{ name: "head", cwd: dir }]);
});

test("a failure is shown as a notification", async () => {
  await using w = await newcomer();
  const herdr = join(w.bin, "herdr");
  put(herdr, '#!/bin/sh\necho "$@" >"$HOME/shown"\n');
  put(join(w.home, "elsewhere/herd"), "#!/bin/sh\necho No claude here. >&2\nexit 8\n");
  const env = {
    HERD_BIN_DIR: join(w.home, "elsewhere"),
    HERDR_BIN_PATH: herdr,
    HERDR_PLUGIN_CONTEXT_JSON: JSON.stringify({ workspace_cwd: w.repo }),
  };

  expect(await w.run(HEAD, { cwd: ROOT, env })).toMatchObject({ code: 1 });
  expect(readFileSync(join(w.home, "shown"), "utf8")).toBe("notification show herd --body No claude here.\n");
});

test.if(Boolean(REAL_HERDR))("herdr links the plugin, and its actions open the head and top", async () => {
  await using w = await world({ herdr: true });
  const dir = project(w);
  const { root_pane } = await w.api("workspace.create", { cwd: dir, focus: true });
  await w.herdr("plugin", "link", ROOT);
  const logs = async () => JSON.stringify(await w.herdr("plugin", "log", "list"));

  await w.herdr("plugin", "action", "invoke", "herd.head");
  const head = await until(async () => (await w.herdr("agent", "get", "head")).agent, logs);
  expect(head).toMatchObject({ workspace_id: root_pane.workspace_id });
  expect(await w.json("ls")).toMatchObject([{ name: "head", cwd: dir }]);

  await w.herdr("plugin", "action", "invoke", "herd.top");
  const known = [root_pane.pane_id, head.pane_id];
  const isTop = (pane) => pane.focused && !known.includes(pane.pane_id);
  const top = await until(async () => (await w.api("pane.list")).panes.find(isTop), logs);
  await until(
    async () => /head.*claude/.test(await w.screen(top.pane_id)),
    () => w.screen(top.pane_id),
  );
});
