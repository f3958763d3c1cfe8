# shellcheck shell=sh
# Starts a training program once all parameter servers have seen its pod, or they could miss a job that ends at once.
# usage: COUNT READY-SERVERS PATIENCE COMMAND...
trap 'exit 143' TERM
end=$(($(date +%s) + $3))
until [ "$(addresses "$2" | wc -l)" -ge "$1" ]; do
  if [ "$(date +%s)" -ge $end ]; then
    echo "The parameter servers have not started, or have ended because no worker was left. Run the job again." >&2
    exit 1
  fi
  sleep 1
done
shift 3
exec "$@"
