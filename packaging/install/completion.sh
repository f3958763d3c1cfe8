# shellcheck shell=bash
# Completion for bash. Commands and flags are read from --help, so they cannot go out of date.

_gpuperch_jobs() { # PROGRAM CLUSTER-FLAGS...
  timeout 3 "$@" list 2>/dev/null </dev/null |
    awk 'NR == 1 { column = $1 == "NAME" ? 1 : 2; next } $column ~ /^[a-z0-9._-]+$/ { print $column }'
}

_gpuperch() {
  local program=$1 typed=$2 previous=$3 command='' cluster=() index word choices
  for ((index = 1; index < COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    case $word in
      --kubeconfig | --context | --yarn | -n | --namespace | -p | --project) cluster+=("$word" "${COMP_WORDS[++index]}") ;;
      -o | --output) ((++index)) ;;
      --) return ;;
      -*) ;;
      *) command=${command:-$word} ;;
    esac
  done

  case $previous:$command:$typed in
    -o:* | --output:*) choices="table json yaml" ;;
    --kubeconfig:* | --context:* | --yarn:* | -n:* | --namespace:* | -p:* | --project:*) return ;;
    *:*:-*) choices=$("$program" ${command:+"$command"} --help 2>/dev/null | grep -oE '^  (-[-a-zA-Z_]+(, )?)+' | tr -d ,) ;;
    *::*) choices=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p') ;;
    *:demo:*) choices="up reset down project" ;;
    *:list:*) choices="jobs runs volumes tensorboards" ;;
    nodes:nodes:*) choices="cordon uncordon drain" ;;
    quota:quota:*) choices="set" ;;
    *:nodes:* | *:quota:*) return ;;
    *:template:*) choices="list save delete" ;;
    *:run:* | *:submit:* | *:cp:* | *:gpus:* | *:queues:* | *:usage:* | *:monitor:* | *:doctor:*) return ;;
    *) choices=$(_gpuperch_jobs "$program" "${cluster[@]}") ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

complete -o default -F _gpuperch gpuperch
