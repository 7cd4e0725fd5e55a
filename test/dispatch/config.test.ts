import { expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadDispatchConfig } from "../../cmd/lib/dispatch/config.ts";
import { readRole } from "../../cmd/lib/workers/roles.ts";

const dir = mkdtempSync(join(process.env.HOME, "dispatch-"));
const ADDRESS = "http://127.0.0.1:8091/mcp";
const LEAST = `pearscarf:\n  mcp_url: ${ADDRESS}\n`;
const PLAIN = `${LEAST}orchestrator:\n  poll_interval_seconds: 5\n  max_concurrent_agents: 2\n`;
const braced = (name: string) => `\${${name}}`;

function load(content: string | Uint8Array, env: Record<string, string> = {}) {
  writeFileSync(join(dir, "w.yaml"), content);
  return loadDispatchConfig(join(dir, "w.yaml"), env);
}

test("the defaults are workestrator's, with paths beside the real file", async () => {
  const config = await load(LEAST);
  expect(config).toMatchObject({
    pearscarf: { url: ADDRESS, apiKey: null, transport: "http" },
    ...{ pollMs: 30_000, maxAgents: 4, wakeDebounceMs: 300_000, warnings: [] },
    rolesDir: join(dir, "roles"),
    workspaceDir: join(dir, ".workestrator/workspaces"),
    eventLog: join(dir, ".workforce/events.jsonl"),
    agent: { model: "claude-sonnet-4-5", maxTurns: 50, defaultDurationMs: 3_600_000, headless: true, args: null },
  });
  mkdirSync(join(dir, "links"));
  symlinkSync("../w.yaml", join(dir, "links/w.yaml"));
  expect(await loadDispatchConfig(join(dir, "links/w.yaml"))).toEqual(config);
});

test("the example holds the defaults, and a role", async () => {
  const example = resolve(import.meta.dir, "../../examples/dispatch/workestrator.yaml");
  const env = { PEARSCARF_MCP_URL: ADDRESS, PEARSCARF_API_KEY: "" };
  expect(await load(await Bun.file(example).text(), env)).toEqual(await load(LEAST));
  expect(readRole((await loadDispatchConfig(example, env)).rolesDir, "writer")).toContain("technical writer");
});

test.each([
  ["CRLF", PLAIN.replaceAll("\n", "\r\n")],
  ["a byte-order mark", `\ufeff${PLAIN}`],
  ["quoted numbers", PLAIN.replace(/ (\d)$/gm, ' "$1"')],
  ["decimal points", PLAIN.replace(/ (\d)$/gm, " $1.0")],
  ["empty sections and keys", `${PLAIN}roles:\nagent: {}\nevents:\n  log_path:\n`],
  ["comments, blank lines and a document marker", `---\n# Ours\n\n${PLAIN.replaceAll("\n", "  # why\n\n")}`],
  ["capitals", PLAIN.replace("orchestrator", "Orchestrator").replace("mcp_url", "MCP_URL")],
])("a file with %s gives the same result", async (_, text) => {
  expect(await load(text)).toEqual({ ...(await load(PLAIN)), pollMs: 5000, maxAgents: 2 });
});

test.each([
  ["", "pearscarf.mcp_url is missing"],
  [`pearscarf:\n  mcp_url: ${braced("WHERE")}`, `uses ${braced("WHERE")}, which is not set`],
  ["pearscarf:\n  mcp_url: http://$HOST/mcp", "uses $HOST, which is not set"],
  ["pearscarf:\n  mcp_url: localhost:8091", "is not an http or https URL"],
  [`${LEAST}  api_key: Bearer psk_x`, "api_key holds a space"],
  [`${LEAST}agent:\n  max_turns: many`, 'agent.max_turns must be a whole number from 1 up, but it is "many"'],
  [`${LEAST}orchestrator:\n  poll_interval_seconds: 30s`, "poll_interval_seconds must be a number of seconds"],
  [`${LEAST}roles: ./roles`, "roles must be a section"],
  [`${LEAST}agent:\n\tmodel: x`, "Tab characters"],
  [PLAIN.replace(": 5", ":\u00a05"), "line 4 has a no-break space"],
  [`\`\`\`yaml\n${PLAIN}\`\`\`\n`, "line 1 has a Markdown fence"],
  [`${LEAST}  api_key: psk_secret_key\nagent:\n  args: --x psk_secret_key`, "holds the key"],
  [Buffer.from(`\ufeff${PLAIN}`, "utf16le"), "is UTF-16"],
])("a wrong file names its cause: %#", async (text, cause) => {
  await expect(load(text)).rejects.toThrow(cause);
});

test("an error does not quote the key", async () => {
  const error = await load(`${LEAST}  api_key: "psk_secret_key\n`).catch((thrown) => thrown);
  expect(error.code).toBe("usage");
  expect(`${error.message} ${error.hint}`).not.toContain("psk_secret");
});

test("variables are expanded once, in both forms, and ~ is the home folder", async () => {
  const text = `pearscarf:\n  mcp_url: http://$HOST:${braced("PORT")}/sse\nroles:\n  dir: ~/$SUB`;
  expect(await load(text, { HOST: "127.0.0.1", PORT: "8090", SUB: "$PORT" })).toMatchObject({
    pearscarf: { url: "http://127.0.0.1:8090/sse", transport: "sse" },
    rolesDir: join(process.env.HOME, "$PORT"),
  });
});

test.each(["$KEY", braced("KEY"), braced("KEY:-x"), "psk_$KEY", "$PASSED_ON", "${KEY"])(
  "the placeholder %s is not sent as a key",
  async (written) => {
    const config = await load(`${LEAST}  api_key: ${written}`, { PASSED_ON: braced("PEARSCARF_API_KEY") });
    expect(config).toMatchObject({ pearscarf: { apiKey: null }, warnings: [expect.stringContaining("no key")] });
  },
);

test("a misspelt key is ignored with a warning", async () => {
  expect((await load(`${LEAST}agent:\n  max_turn: 3`)).warnings).toEqual([
    "agent.max_turn is not a setting, and is ignored. Did you mean agent.max_turns?",
  ]);
});
