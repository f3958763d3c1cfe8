# shellcheck shell=sh
# Runs TensorBoard until nobody has needed it for IDLE seconds, and then exits with 75.
# usage: IDLE SERVICE COMMAND...
# SERVICE may be empty. Otherwise it has an address for as long as the job has a pod that runs.
idle=$1 service=$2
shift 2
# With 0, the next pod follows. After training none could, since it would have to wait for a trainer.
stopped=0
trap 'exit $stopped' TERM
"$@" &
board=$!
before=$(date +%s) quiet=0 bytes=0 packets=0
while kill -0 $board 2>/dev/null; do
  # A node that was paused, or a clock that jumped, says nothing of readers. So no one look counts for much.
  now=$(date +%s)
  quiet=$((quiet + (now < before ? 0 : now - before > idle / 4 ? idle / 4 : now - before))) before=$now
  if [ -n "$service" ]; then
    if [ -n "$(addresses "$service")" ]; then quiet=0 stopped=0; else stopped=75; fi
  fi
  # Nobody can read it before it listens on 6006.
  grep -qs ':1776 0*:0000 0A' /proc/net/tcp /proc/net/tcp6 || quiet=0
  # Readers come in over the loopback interface. A packet of up to 66 bytes only keeps a connection alive.
  # shellcheck disable=SC2046 # Its counters are to be split.
  set -- $(sed -n 's/^ *lo://p' /proc/net/dev)
  [ $(($1 - bytes)) -le $((66 * ($2 - packets))) ] || quiet=0
  bytes=$1 packets=$2
  [ $quiet -lt "$idle" ] || exit 75
  sleep $((idle > 100 ? 5 : 1)) &
  wait $!
done
wait $board
