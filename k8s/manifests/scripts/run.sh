# shellcheck shell=sh disable=SC2034,SC2154,SC2317 # It shares its variables with two other scripts, and traps call its functions.
# Starts a run's program in the run's folder, keeps its output there, and passes on its signals and its exit status.
# usage: FOLDER STORE BASE REQUIREMENTS PACKAGES TITLE GPUS COMMAND...
# TITLE is empty in a job of one pod. With no command, it waits until it is stopped.
dir=$1 store=$2 base=$3 requirements=$4 packages=$5 title=$6 gpus=$7
shift 7
given=/var/run/gpuperch own=$dir/.gpuperch suffix=${title:+-$title}
log=$own/output$suffix.log attempts=$own/attempts$suffix
for tool in cat chmod cp date ln mkdir mkfifo mv rm sleep tail tee wc; do
  command -v $tool >/dev/null || give_up tools "The image has no $tool."
done

trap 'exit 143' TERM
prepare_folder &
if ! wait $!; then
  [ -s /dev/termination-log ] || give_up folder "Cannot make $dir."
  exit 1
fi
cd "$dir" || give_up folder "Cannot enter $dir."

record() {
  description=$(cat "$given/run.json")
  printf '{\n    "startedAt": %s,\n    "finishedAt": %s,\n    "exitStatus": %s,%s\n' "$started" "$1" "$2" \
    "${description#?}" >"$own/run.json$suffix.new" && mv -f "$own/run.json$suffix.new" "$own/run.json"
}
# An attempt that was killed could not say when it ended, but its output can.
if [ -e "$attempts" ]; then echo "seen $(date -r "$log" +%s)" >>"$attempts"; fi
now=$(date +%s)
# The node mounted this folder when it took the pod, before it pulled the image.
{ true >>"$log" && echo "start $(date -r $given +%s) $now $gpus" >>"$attempts"; } || give_up folder "Cannot write to $own."
read -r _ _ started _ <"$attempts"
rm -f "$own/failed$suffix"
record null null

echo "gpuperch: the output is also kept in $log, from byte $(($(wc -c <"$log")))"
pipe=/dev/shm/gpuperch-$GPUPERCH_POD
exec 3<&0 4>&1
# A program that has a terminal keeps it.
if [ ! -t 1 ]; then
  rm -f "$pipe"
  mkfifo "$pipe" || give_up folder "Cannot make a pipe in /dev/shm."
  (trap '' HUP INT QUIT TERM USR1 USR2; exec tee -a "$log") <"$pipe" &
  copier=$!
  exec >"$pipe" 2>&1
  rm "$pipe"
fi

finish() {
  if [ -n "$stopping" ]; then outcome=stopped; else outcome=$1; fi
  echo "end $(date +%s) $outcome" >>"$attempts"
  # The pod that failed speaks for the run, and not those that were stopped because of it.
  [ "$outcome" = 0 ] || [ -n "$stopping" ] || : >"$own/failed$suffix"
  for failed in "$own"/failed*; do break; done
  if [ ! -e "$failed" ] || [ -e "$own/failed$suffix" ]; then
    case $title in ps-* | evaluator-*) ;; *) record "$(date +%s)" "$1" ;; esac
  fi
  exec >&4 2>&4
  if [ -n "$copier" ]; then
    # A daemon that the program has left behind would keep the pipe open for ever.
    (sleep 10 && kill -KILL "$copier") &
    wait "$copier" 2>/dev/null
    [ -z "$(tail -c 1 "$log")" ] || echo | tee -a "$log"
  fi
  # A log that lacks this line has lost its end.
  echo "gpuperch: the output ends at byte $(($(wc -c <"$log")))"
  exit "$1"
}

# A user ID that the image does not know gets the root for a home, where libraries cannot keep their caches.
if [ "${HOME:-/}" = / ] && [ ! -w / ] && [ -w /tmp ]; then export HOME=/tmp; fi
if [ -n "$requirements" ]; then
  trap 'stopping=1; exec >&4 2>&4; copier=; finish 143' TERM
  install &
  if ! wait $!; then
    (give_up install "Cannot install $requirements.")
    finish 1
  fi
  # shellcheck disable=SC1090 # install has written it.
  . "$own/environment$suffix"
fi

stop() {
  stopping=1
  # A script with a trap of its own looks after its programs, but the trap that gpuperch adds to a command only waits.
  if ! is_shell "$program" || { has_trap "$program" && ! grep -qaF 'trap "wait; exit 143"' "/proc/$program/cmdline"; }; then
    kill "$program"
    return
  fi
  has_trap "$program" || kill -STOP "$program"
  kill "$program"
  signal_below "$program"
  for child in $programs; do
    while grep -qs '^State:.[^Z]' "/proc/$child/status"; do sleep 1; done
  done
  for child in $shells; do kill -KILL "$child"; done
  kill -CONT "$program"
}
[ $# -gt 0 ] || set -- sleep 2147483647
# A shell has its background commands ignore these two signals. Where the subshell may not undo that, env can.
if env --default-signal=INT true 2>/dev/null && [ "${1#*=}" = "$1" ]; then set -- env --default-signal=INT,QUIT -- "$@"; fi
# What the program sends to its own process group is then not taken for a request to stop.
if [ -n "$copier" ] && command -v setsid >/dev/null && command -v "$1" >/dev/null; then set -- setsid "$@"; fi
(trap - INT QUIT; exec "$@" <&3 3<&- 4>&-) &
program=$!
trap 'woken=1; stop 2>/dev/null' TERM
for signal in HUP INT QUIT USR1 USR2; do
  # shellcheck disable=SC2064 # The signal's name is meant to be fixed now.
  trap "woken=1; kill -$signal $program 2>/dev/null" $signal
done
# A signal ends the waiting, and not the program.
woken=1
while [ -n "$woken" ]; do
  woken=
  wait $program
  status=$?
done
finish "$status"
