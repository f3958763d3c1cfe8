# shellcheck shell=bash
# shellcheck disable=SC2154 # prepare, of start.sh, sets home and work.
# Starts two Prometheus servers, each with a kube-state-metrics of its own. It uses the functions of start.sh.
#   monitoring/tuned:9090   honours labels, and gets jobs' owners and nodes' models
#   monitoring/plain:9091   has neither, loads few samples, and holds the two days of history.py, from 20 days ago

# Debian's package is unpacked and not installed, because installing it starts a service.
unpack_prometheus() {
  prometheus=$TOOLS_DIR/prometheus-r1
  [[ ! -d $prometheus ]] || return 0
  local folder package
  folder=$(mktemp -d "$TOOLS_DIR/prometheus.XXXXXX")
  (cd "$folder" && apt-get download -qq prometheus)
  for package in "$folder"/*.deb; do dpkg --extract "$package" "$folder" && rm "$package"; done
  mv "$folder" "$prometheus"
}

launch_prometheus() { # NAME PORT METRICS-PORT HONOURS-LABELS [FLAG]...
  cat >"$work/$1.yaml" <<END
global: {scrape_interval: 2s}
scrape_configs:
- job_name: kube-state-metrics
  honor_labels: $4
  static_configs: [{targets: ["127.0.0.1:$3"], labels: {namespace: monitoring, pod: kube-state-metrics-a, node: elsewhere}}]
END
  launch "$1" "$prometheus/usr/bin/prometheus" --config.file "$INSIDE/$1.yaml" --storage.tsdb.path "$INSIDE/$1" \
    --storage.tsdb.retention.time 60d --web.listen-address "10.88.0.1:$2" "${@:5}"
  # The API server's proxy reaches only pods, so one passes its connections on.
  kube --namespace monitoring run "$1" --image gpuperch.local/busybox:1 --port "$2" --expose \
    --command -- nc -ll -p "$2" -e nc 10.88.0.1 "$2" >/dev/null
}

start_prometheus() {
  prepare kube-state-metrics || return 0
  unpack_prometheus
  local common=(--kubeconfig /run/gpuperch/state/run/kubeconfig --host 127.0.0.1 --telemetry-host 127.0.0.1
    --resources 'pods,jobs,nodes')
  launch kube-state-metrics "$home/kube-state-metrics" "${common[@]}" --port 8080 --telemetry-port 8081 \
    --metric-annotations-allowlist 'jobs=[gpuperch/owner]' --metric-labels-allowlist 'nodes=[nvidia.com/gpu.product]'
  launch kube-state-metrics-plain "$home/kube-state-metrics" "${common[@]}" --port 8082 --telemetry-port 8083
  python3 -B "$HERE/history.py" $((($(date +%s) / 86400 - 20) * 86400)) >"$work/history.txt"
  "$prometheus/usr/bin/promtool" tsdb create-blocks-from openmetrics --quiet "$work/history.txt" "$work/plain"

  kube create namespace monitoring >/dev/null
  launch_prometheus tuned 9090 8080 true
  launch_prometheus plain 9091 8082 false --query.max-samples 4000
  kube --namespace monitoring wait --for condition=Ready --timeout 120s pods --all >/dev/null
}
