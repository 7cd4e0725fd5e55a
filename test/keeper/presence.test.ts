import { expect, test } from "bun:test";
import { presenter } from "../../cmd/lib/keeper/presence.ts";

test("each state is shown once in the sidebar, and each need of a person raises one notification", async () => {
  const [labels, notices] = [[], []];
  const pane = { label: async (_, __, state) => labels.push(state), notify: async (_, body) => notices.push(body) };
  const present = presenter({ name: "a", kind: "claude" }, pane);
  const push = { id: "1", type: "permission", summary: "git push" };
  const steps = [["working"], ["blocked", push], ["blocked", push], ["working"], ["question"], ["question"], ["done"]];
  for (const [state, ...requests] of steps) await present({ id: 1, title: "Fix it", news: 0, state, requests }, "a");

  expect(labels).toEqual(["working", "blocked", "working", "question", "done"]);
  expect(notices).toEqual(["a is waiting for permission to run `git push`", "a has a question"]);
});
