# Only mcp_url is required. Every other value here is the default.
# Paths are relative to this file.

pearscarf:
  mcp_url: ${PEARSCARF_MCP_URL} # such as http://localhost:8091/mcp
  api_key: ${PEARSCARF_API_KEY}

orchestrator:
  poll_interval_seconds: 30
  max_concurrent_agents: 4
  max_attempts: 3
  coordinator_wake_debounce_seconds: 300

roles:
  dir: ./roles

agent:
  model: claude-sonnet-4-5
  max_turns: 50
  default_max_duration_seconds: 3600
  # What a worker may do without asking, besides editing its workspace and calling pearscarf:
  # allow: ["Bash(git clone:*)", "Bash(npm test:*)"]

workspace:
  dir: ./.workestrator/workspaces

events:
  log_path: ./.workforce/events.jsonl
