import commands from "../../../../skills/herd/references/commands.md" with { type: "text" };
import workflows from "../../../../skills/herd/references/workflows.md" with { type: "text" };
import worktrees from "../../../../skills/herd/references/worktrees.md" with { type: "text" };
import skill from "../../../../skills/herd/SKILL.md" with { type: "text" };

// The skill as it was when this binary was built.

export const SKILL: string = skill;

/** SKILL.md, less its front matter. */
export const PLAYBOOK: string = skill.replace(/^---\n[\s\S]*?\n---\n+/, "");

export const REFERENCES: Record<string, string> = {
  "commands.md": commands,
  "workflows.md": workflows,
  "worktrees.md": worktrees,
};
