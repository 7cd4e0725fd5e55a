# shellcheck shell=sh
# Sourced by install.sh, test/run and .ci/run.

# need_bun CHECKOUT: puts a recent enough Bun on the PATH, from npm into CHECKOUT/.bun if there is none.
need_bun() {
  bun_wanted=$(sed -n 's/.*"bun": ">=\([0-9.]*\)".*/\1/p' "$1/package.json")
  bun_home=$1/.bun
  bun_suits bun && return
  bun_suits "$bun_home/bin/bun" || fetch_bun || return
  PATH=$bun_home/bin:$PATH
  export PATH
}

bun_suits() {
  bun_found=$("$1" --version 2>/dev/null) || return
  bun_oldest=$(printf '%s\n' "$bun_wanted" "${bun_found%%-*}" | sort -t . -k 1,1n -k 2,2n -k 3,3n | head -n 1)
  [ "$bun_oldest" = "$bun_wanted" ]
}

fetch_bun() {
  if ! command -v npm >/dev/null; then
    echo "This needs Bun $bun_wanted or later, or npm to fetch it. Install Bun or Node, and run this again." >&2
    return 1
  fi
  echo "Fetching Bun $bun_wanted from npm into $bun_home" >&2
  rm -rf "$bun_home"
  mkdir -p "$bun_home/bin" || return
  # npm may be set not to run the package's install script, so the binary is taken from its platform's package.
  npm install --prefix "$bun_home" --ignore-scripts --include=optional --no-audit --no-fund --no-update-notifier \
    --loglevel=error "bun@$bun_wanted" >&2 || {
    echo "npm could not fetch Bun. Check the network, or install Bun $bun_wanted or later yourself." >&2
    return 1
  }
  for bun_binary in "$bun_home"/node_modules/@oven/*/bin/bun; do
    bun_suits "$bun_binary" || continue
    ln -s "../${bun_binary#"$bun_home"/}" "$bun_home/bin/bun" && ln -s bun "$bun_home/bin/bunx"
    return
  done
  echo "npm has no Bun that runs on $(uname -sm). Install Bun $bun_wanted or later yourself." >&2
  return 1
}
