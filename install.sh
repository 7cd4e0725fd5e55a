#!/bin/sh
# Installs herd, from a checkout (by building it) or from a release archive. See docs/install.md.
set -eu
unset CDPATH

here=$(cd "$(dirname "$0")" && pwd)
links="herd-up herd-spawn herd-wait"

usage() {
  cat <<'EOF'
Usage: ./install.sh [--uninstall]

Installs herd, herd-up, herd-spawn, herd-wait and the herd skill, or removes them.

  HERD_BIN_DIR       the folder for the commands (default: ~/.local/bin)
  CLAUDE_CONFIG_DIR  Claude Code's folder, which gets the skill (default: ~/.claude)
EOF
}

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

say() {
  printf '%s\n' "$@"
}

absolute() {
  case $1 in
    /*) say "${1%/}" ;;
    \~ | \~/*) absolute "$HOME${1#?}" ;;
    *) absolute "$PWD/${1#./}" ;;
  esac
}

exists() {
  [ -e "$1" ] || [ -L "$1" ]
}

# One word that changes when the file, link or folder does.
fingerprint() {
  if [ -L "$1" ]; then
    readlink "$1" | cksum
  elif [ -d "$1" ]; then
    (cd "$1" && find . ! -name .DS_Store \( -type f -exec cksum {} + -o -print \) | LC_ALL=C sort | cksum)
  elif [ -f "$1" ]; then
    cksum <"$1"
  fi | tr -s ' \t' -
}

# The receipt has a line "FINGERPRINT PATH" for each thing installed. A name proves nothing: other programs are called
# herd, and people edit skills.
is_ours() {
  [ -f "$receipt" ] && grep -Fqx -- "$(fingerprint "$1") $1" "$receipt"
}

# record PATH [FINGERPRINT]: without a fingerprint, forgets the path.
record() {
  mkdir -p "$data_dir"
  touch "$receipt"
  {
    while IFS= read -r line; do
      [ "${line#* }" = "$1" ] || say "$line"
    done <"$receipt"
    [ $# -eq 1 ] || say "$2 $1"
  } >"$receipt.$$"
  mv -f "$receipt.$$" "$receipt"
}

# Away from where it was: an agent takes every folder in skills/ for a skill.
back_up() {
  mkdir -p "$data_dir/backups"
  backup=$(mktemp -d "$data_dir/backups/$(date +%Y-%m-%d).XXXXXX")
  mv "$1" "$backup/"
  say "$1 was not as this script left it, so it was moved to $backup/${1##*/}"
}

# place SOURCE TARGET. The last step is a rename, which leaves running workers their old binary.
place() {
  mark=$(fingerprint "$1")
  if [ "$(fingerprint "$2")" != "$mark" ]; then
    incoming=${2%/*}/.herd-incoming.$$
    cp -RP "$1" "$incoming"
    if exists "$2" && ! is_ours "$2"; then
      back_up "$2"
    elif [ -d "$2" ]; then
      rm -rf "$2"
    fi
    mv -f "$incoming" "$2"
  fi
  record "$2" "$mark"
}

# In a copy, so that the checkout's own node_modules is neither needed nor changed.
build() {
  # shellcheck source=scripts/bun.sh
  . "$here/scripts/bun.sh"
  need_bun "$here" || exit 1
  say "Building herd"
  mkdir "$work/source"
  for entry in "$here"/*; do
    case ${entry##*/} in
      node_modules | dist | test) ;;
      *) cp -R "$entry" "$work/source/" ;;
    esac
  done
  (cd "$work/source" && bun install --production --frozen-lockfile && bun scripts/build.ts "$1") >"$work/log" 2>&1 ||
    die "$(cat "$work/log")" "herd could not be built, so nothing was installed. The cause is above."
}

# Bun signs what it builds for Apple silicon, but leaves its own signature, which no longer fits, on Intel builds.
sign() {
  [ "$(uname -s)" = Darwin ] || return 0
  ! codesign --verify "$binary" 2>/dev/null || return 0
  cp "$binary" "$work/signed"
  codesign --force --sign - --identifier herd "$work/signed" 2>"$work/log" ||
    die "$(cat "$work/log")" "herd could not be signed, so nothing was installed. The cause is above."
  binary=$work/signed
}

need_folder() {
  { mkdir -p "$1" && [ -w "$1" ]; } || die "Cannot write to $1, so nothing was installed." "$2"
}

advise_on_path() {
  # shellcheck disable=SC3013 # -ef is in every sh, and in POSIX since 2024.
  if [ "$(command -v herd || true)" -ef "$bin_dir/herd" ]; then return; fi
  case :$PATH: in
    *:"$bin_dir":* | *:"$bin_dir"/:*) say "" "Another herd comes first on your PATH: $(command -v herd)" ;;
    *) say "" "$bin_dir is not on your PATH." ;;
  esac
  quoted=\'$(say "$bin_dir" | sed "s/'/'\\\\''/g")\'
  case ${SHELL:-} in
    */fish) say "Run this once:" "  fish_add_path --move $quoted" ;;
    *) say "Run this, and add it to your shell's start-up file:" "  export PATH=$quoted:\"\$PATH\"" ;;
  esac
}

install_herd() {
  work=$(mktemp -d "${TMPDIR:-/tmp}/herd-install.XXXXXX")
  incoming=$work
  trap 'rm -rf "$work" "$incoming"' EXIT
  trap 'exit 130' HUP INT TERM

  if [ -f "$here/package.json" ]; then
    binary=$work/herd
    build "$binary"
  else
    binary=$here/herd
    [ -f "$binary" ] || die "There is no herd beside this script." "Run it from a checkout, or from a whole release archive."
  fi
  sign
  version=$("$binary" --version) ||
    die "This herd does not run here ($(uname -sm)), so nothing was installed." \
      "Take the archive for this platform, or see docs/install.md."

  set -- "$claude_skill"
  if command -v codex >/dev/null || command -v gemini >/dev/null || is_ours "$agents_skill"; then
    set -- "$@" "$agents_skill"
  fi
  need_folder "$bin_dir" "Set HERD_BIN_DIR to a folder of your own."
  need_folder "$data_dir" "Set XDG_DATA_HOME to a folder of your own."
  for skill; do need_folder "${skill%/*}" "Make that folder writable, and run this again."; done

  place "$binary" "$bin_dir/herd"
  ln -s herd "$work/link"
  for name in $links; do place "$work/link" "$bin_dir/$name"; done
  say "Installed $version in $bin_dir: herd $links"
  for skill; do
    place "$here/skills/herd" "$skill"
    say "Installed the skill in $skill"
  done
  advise_on_path
}

remove() {
  if is_ours "$1"; then
    rm -rf "$1"
    say "Removed $1"
  elif exists "$1"; then
    say "Left $1, which is not as this script left it"
  fi
  record "$1"
}

uninstall_herd() {
  if [ ! -f "$receipt" ]; then
    say "This script has installed nothing, so nothing was removed."
    return
  fi
  for name in $links herd; do remove "$bin_dir/$name"; done
  remove "$claude_skill"
  remove "$agents_skill"
  if [ -s "$receipt" ]; then
    say "These were installed with another HERD_BIN_DIR or CLAUDE_CONFIG_DIR. Set that to remove them:"
    sed 's/^[^ ]* /  /' "$receipt"
  else
    rm "$receipt"
    rmdir "$data_dir" 2>/dev/null || true
  fi
  [ ! -d "$data_dir/backups" ] || say "What herd replaced is in $data_dir/backups"
  state_dir=${HERD_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/herd}
  [ ! -d "$state_dir" ] || say "Your workers' records and work stay in $state_dir"
}

[ -n "${HOME:-}" ] || die "HOME is not set. Set it to your home folder."
bin_dir=$(absolute "${HERD_BIN_DIR:-$HOME/.local/bin}")
claude_skill=$(absolute "${CLAUDE_CONFIG_DIR:-$HOME/.claude}")/skills/herd
agents_skill=$(absolute "$HOME")/.agents/skills/herd
data_dir=$(absolute "${XDG_DATA_HOME:-$HOME/.local/share}")/herd
receipt=$data_dir/installed

case $* in
  "") install_herd ;;
  --uninstall) uninstall_herd ;;
  -h | --help) usage ;;
  *)
    say "install.sh does not take: $*" "" >&2
    usage >&2
    exit 2
    ;;
esac
