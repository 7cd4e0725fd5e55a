import { PROGRAMS } from "../../base/self";

// Each script only hands the line to `herd completions offer`, so a saved one stays right when herd is upgraded.
// That prints `:folders`, `:files`, or a word and its description on each line, with a tab between.

const NAMES = PROGRAMS.join(" ");

const bash = `_herd() {
  local line=\${COMP_LINE:0:COMP_POINT} offer rest
  # Bash replaces only the part of the word after an = or a :.
  local word=\${line##*[[:space:]]}
  local kept=\${word%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r offer rest; do
    case $offer in
      :folders) compopt -o dirnames 2>/dev/null || COMPREPLY=($(compgen -d -S / -- "$2")) ;;
      :files) compopt -o default 2>/dev/null || COMPREPLY=($(compgen -f -- "$2")) ;;
      *) COMPREPLY+=("\${offer#"$kept"}") ;;
    esac
  done <<<"$(command herd completions offer -- "$line" 2>/dev/null)"
  [[ \${COMPREPLY[0]-} ]] || COMPREPLY=()
}
complete -F _herd ${NAMES}
`;

const zsh = `#compdef ${NAMES}
_herd() {
  local -a offers
  offers=(\${(f)"$(command herd completions offer -- "\${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  case $offers[1] in
    :folders) compset -P '-*='; _files -/ ;;
    :files) compset -P '-*='; _files ;;
    *) offers=(\${\${offers//:/\\\\:}/$'\\t'/:}); _describe herd offers ;;
  esac
}
if [[ $funcstack[1] == _herd ]]; then
  _herd "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _herd ${NAMES}
fi
`;

const fish = `function __herd_offers
    set -l offers (command herd completions offer -- (commandline -cp | string collect) 2>/dev/null)
    switch "$offers[1]"
        case :folders
            __fish_complete_directories (commandline -ct) ''
        case :files
            __fish_complete_path (commandline -ct)
        case '*'
            string join \\n -- $offers
    end
end
for program in ${NAMES}
    complete -c $program -e
    complete -c $program -f -a '(__herd_offers)'
end
`;

export const SCRIPTS = { bash, zsh, fish };
