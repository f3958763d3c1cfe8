# shellcheck shell=bash
# Completion for bash. The program itself says what may come next.

_gpuperch() {
  local line=${COMP_LINE:0:COMP_POINT} words word
  # COMP_WORDS is also split at the colons and at-signs that the names of contexts have.
  read -ra words <<<"$line"
  [[ $line != *[[:space:]] ]] || words+=("")
  local kept=${words[-1]%"$2"}
  words=("${words[@]/#\~\//$HOME/}")
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("$(printf %q "${word#"$kept"}")")
  done < <("$1" __complete "${words[@]:1}" 2>/dev/null </dev/null)
}

complete -o default -F _gpuperch gpuperch
