# shellcheck shell=sh disable=SC2154 # signals.sh sets the variables.
# A preStop hook for a container whose first process is a shell. It passes SIGTERM on and waits.
# That shell has a trap, which keeps it from starting its next command.
is_shell 1 || exit 0
kill 1
signal_below 1
for program in $programs; do
  while grep -qs '^State:.[^Z]' "/proc/$program/status"; do sleep 1; done
done
for shell in $shells; do kill -KILL "$shell"; done
exit 0
