# shellcheck shell=sh
# A liveness probe that fails once a worker has idled for PATIENCE seconds without ever seeing all of its peers.
# It passes whenever it cannot tell, since a failure ends the job.
# usage: SERVICE COUNT PATIENCE
state=/tmp/.gpuperch-peers-$(cat /proc/sys/kernel/hostname)
[ ! -e "$state-met" ] || exit 0
seen=$(addresses "$1" | wc -l)
[ "${seen:-0}" -gt 0 ] || exit 0
if [ "$seen" -ge "$2" ]; then
  true >"$state-met"
  exit 0
fi

patience=$3
now=$(date +%s) || exit 0
ticks=0
for file in /proc/[0-9]*/stat; do
  read -r line <"$file" || continue
  # shellcheck disable=SC2086 # The fields after the program's name are words.
  set -- ${line##*) }
  ticks=$((ticks + ${12} + ${13}))
done 2>/dev/null
{ read -r since last before <"$state"; } 2>/dev/null
# A tenth of a core is 10 ticks a second. A worker that uses more is doing without the others.
if [ -z "$before" ] || [ $((ticks - before)) -gt $(((now - last) * 10)) ]; then since=$now; fi
echo "$since $now $ticks" >"$state"
[ $((now - since)) -ge "$patience" ] || exit 0
echo "gpuperch-peers: only $seen of the workers got a node." | tee /dev/termination-log
exit 1
