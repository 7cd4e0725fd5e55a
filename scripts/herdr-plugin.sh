#!/bin/sh
# The commands of herdr-plugin.toml. herdr runs them in the plugin's folder, with its server's PATH.
set -u
PATH=$PATH:${HERD_BIN_DIR:-$HOME/.local/bin}:${BUN_INSTALL:-$HOME/.bun}/bin

# An action has no terminal, and few people read the plugin's log.
fail() {
  printf '%s\n' "$1" >&2
  "$HERDR_BIN_PATH" notification show "herd" --body "$1" >/dev/null
  exit 1
}

# A string from the context. Inside a JSON string every quote is escaped, so selected text cannot pose as the key.
context() {
  printf '%s\n' "${HERDR_PLUGIN_CONTEXT_JSON:-}" |
    sed -nE 's/.*[{,]"'"$1"'":"(([^"\\]|\\.)*)".*/\1/p' | sed -E 's/\\(["\\])/\1/g'
}

command -v herd >/dev/null || fail "herd is not installed. Run herd's install.sh."
project=$(context focused_pane_cwd)
project=${project:-$(context workspace_cwd)}

case $1 in
  head)
    [ -n "$project" ] || fail "herdr named no folder. Go to a pane in your project, and try again."
    output=$(herd up "$project" 2>&1) || fail "$output"
    printf '%s\n' "$output"
    ;;
  open-top) exec "$HERDR_BIN_PATH" plugin pane open --plugin "$HERDR_PLUGIN_ID" --entrypoint top --focus ;;
  top)
    cd "${project:-$HOME}" || cd || exit
    exec herd top
    ;;
esac
