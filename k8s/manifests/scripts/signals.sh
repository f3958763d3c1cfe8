# shellcheck shell=sh
# A shell keeps SIGTERM from the programs that it started. signal_below sends it to them, and adds them to $programs. It
# leaves out their own children, such as data loaders, which a checkpoint may need.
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
