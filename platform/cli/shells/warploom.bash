# shellcheck shell=bash
# `warploom complete LINE` prints what the last word may become, and succeeds if a file may too.
_warploom() {
  local line=${COMP_LINE:0:COMP_POINT} words
  if words=$("${1/#\~/$HOME}" complete "$line" 2>/dev/null); then
    compopt -o default 2>/dev/null
  fi
  COMPREPLY=()
  [[ -n $words ]] || return 0
  mapfile -t COMPREPLY <<<"$words"
  [[ $words != *= ]] || compopt -o nospace 2>/dev/null
  # To readline, a new word starts after the equals sign.
  if [[ ${line##* } == *=* && $COMP_WORDBREAKS == *=* ]]; then COMPREPLY=("${COMPREPLY[@]#*=}"); fi
}
complete -F _warploom warploom
