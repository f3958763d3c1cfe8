# shellcheck shell=sh
# A shell that is a container's first process keeps SIGTERM from the programs that it started. As a preStop hook, this
# sends it to them and waits. It leaves out their own children, such as data loaders, which a checkpoint may need.
# That shell has a trap, which keeps it from starting its next command.
is_shell() { tr '\0' '\n' <"/proc/$1/cmdline" | head -n 1 | grep -qE '(^|/)(ba|da|z|a)?sh$'; }
has_trap() { grep -qE '^SigCgt:.*[4-7c-f]...$' "/proc/$1/status"; }
signal_below() {
  # shellcheck disable=SC2013 # Each line is one number.
  for child in $(grep -ls "^PPid:.$1\$" /proc/[0-9]*/status | cut -d/ -f3); do
    if is_shell "$child" && ! has_trap "$child"; then
      # Ended now, it would take the container with it. Left alone, it would start its next command.
      kill -STOP "$child"
      shells="$shells $child"
      signal_below "$child"
    # These end with their input, and the program still has to print.
    elif ! grep -qxE 'tee|cat|grep|sed|awk|ts' "/proc/$child/comm"; then
      kill "$child"
      programs="$programs $child"
    fi
  done
}
is_shell 1 || exit 0
kill 1
signal_below 1
for program in $programs; do
  while grep -qs '^State:.[^Z]' "/proc/$program/status"; do sleep 1; done
done
for shell in $shells; do kill -KILL "$shell"; done
exit 0
