import { basename } from "node:path";
import { argvOf, type Process, processes } from "../processes.ts";
import { type Agent, allTabs, focusedTab, type Status, state, type Tab } from "./state.ts";

const KINDS = new Set(
  "pi claude codex gemini cursor devin agy cline omp mastracode opencode copilot kimi kiro droid amp grok hermes kilo qodercli qwen maki".split(
    " ",
  ),
);
const INTERPRETER = /^(node|bun|python[\d.]*|(ba|z|da)?sh)$/;
const UNKNOWN_FOR_MS = 3000;

export function foregroundOf(tab: Tab, running = processes()): Process[] {
  const group = running.find(({ pid }) => pid === tab.pty.pid)?.foregroundGroup;
  return running.filter((each) => each.group === group);
}

export function detectAgents() {
  const running = processes();
  for (const tab of allTabs()) {
    const kind = foregroundOf(tab, running).map(kindOf).find(Boolean);
    if (kind !== tab.agent?.kind) tab.agent = kind ? newAgent(kind) : undefined;
    if (tab.agent && performance.now() - tab.agent.foundAt >= UNKNOWN_FOR_MS) updateStatus(tab, tab.agent);
  }
}

function newAgent(kind: string): Agent {
  return { kind, status: "unknown", foundAt: performance.now(), hasBeenIdle: false, changeSeq: 0 };
}

function kindOf({ pid, name }: Process): string | undefined {
  const [program = "", ...args] = argvOf(pid);
  const script = INTERPRETER.test(basename(program)) ? args.find((arg) => !arg.startsWith("-")) : undefined;
  return [name, program, script ?? ""]
    .map((path) => basename(path).replace(/\.([cm]?js|exe)$/, ""))
    .find((candidate) => KINDS.has(candidate));
}

function updateStatus(tab: Tab, agent: Agent) {
  const status = statusOf(tab.pty.title(), tab.pty.screen());
  if (status === (agent.status === "done" ? "idle" : agent.status)) return;
  const unseen = status === "idle" && agent.hasBeenIdle && tab !== focusedTab();
  agent.status = unseen ? "done" : status;
  agent.hasBeenIdle ||= status === "idle";
  agent.changeSeq = ++state.changeSeq;
}

function statusOf(title: string, screen: string): Status {
  if (title.includes("Action Required")) return "blocked";
  if (/^[⠀-⣿◐-◓✦]/.test(title)) return "working";
  const footer = screen.trimEnd().split("\n").slice(-2).join("\n");
  return /(tab to amend|enter to (confirm|select)).*esc to cancel/i.test(footer) ? "blocked" : "idle";
}
