# shellcheck shell=bash
# Starting, finding and stopping the node, as seen from outside. What runs inside is in node/.

# Inside, every folder has a fixed path (see node/init), whatever it is called outside.
NODE_ENVIRONMENT=(env -i HOME=/run/gpuperch KUBECONFIG=/run/gpuperch/state/run/kubeconfig PYTHONDONTWRITEBYTECODE=1
  "PATH=/run/gpuperch/kubernetes:/run/gpuperch/runtime/bin:$SYSTEM_PATH")
KUBECTL=(env KUBERC=off "$KUBERNETES_DIR/kubectl" --kubeconfig "$KUBECONFIG_FILE" --cache-dir "$RUN_DIR/kubectl-cache")

kube() { "${KUBECTL[@]}" --request-timeout 10s "$@"; }

# PID, start time and boot: unlike a PID alone, never reused. Fails for a process that has ended.
process_identity() {
  local stat fields
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
  read -ra fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z ]] && echo "$1 ${fields[19]} $(</proc/sys/kernel/random/boot_id)"
}

# The PID of `unshare`, which lives exactly as long as the node's namespaces hold a process.
node_keeper() {
  local identity
  { read -r identity <"$RUN_DIR/keeper"; } 2>/dev/null || return 1
  [[ $(process_identity "${identity%% *}") == "$identity" ]] && echo "${identity%% *}"
}

is_running() { [[ -e $RUN_DIR/ready ]] && node_keeper >/dev/null; }

wait_until() { # WHAT COMMAND...
  local deadline=$((SECONDS + 120))
  until "${@:2}" &>/dev/null; do
    node_keeper >/dev/null || die "$(explain_stopped_node)"
    ((SECONDS < deadline)) || die "Gave up waiting for $1: see the logs in $LOG_DIR, then try again."
    sleep 0.25
  done
}

explain_stopped_node() {
  local service=init
  [[ ! -s $RUN_DIR/failed ]] || service=$(<"$RUN_DIR/failed")
  echo "The demo cluster's $service stopped ($(tail -n 1 "$LOG_DIR/$service.log" | cut -c 1-200)):" \
    "see $LOG_DIR/$service.log, then try again."
}

close_inherited_descriptors() {
  local path descriptor
  for path in /proc/self/fd/*; do
    descriptor=${path##*/}
    ((descriptor <= 2)) || exec {descriptor}>&-
  done
}

# The node reads the lifeline, and ends itself if that closes before keep_node: even SIGKILL leaves nothing half-started.
launch_node() {
  describe_user_namespace
  mkfifo "$RUN_DIR/lifeline"
  (
    exec <"$RUN_DIR/lifeline" &>"$LOG_DIR/init.log"
    close_inherited_descriptors
    cd /
    exec setsid "${NODE_ENVIRONMENT[@]}" "${USER_NAMESPACE[@]}" --mount --pid --fork --kill-child \
      "$DEMO_SOURCE/node/init" "$PORT" "$DEMO_DIR" "$DEMO_SOURCE" "$KUBERNETES_DIR" "$RUNTIME_DIR" "$LAYERS_DIR"
  ) &
  process_identity $! >"$RUN_DIR/keeper"
  disown
  exec {LIFELINE}<>"$RUN_DIR/lifeline"
}

keep_node() {
  echo keep >&"$LIFELINE"
  touch "$RUN_DIR/ready"
}

api_answers() { kube get --raw /readyz; }
node_is_ready() { kube wait --for condition=Ready --timeout 5s node/gpu-node-1; }
namespaces_accept_pods() {
  local namespace
  for namespace in team-b team-a default; do
    kube --namespace $namespace get serviceaccount/default configmap/kube-root-ca.crt || return
  done
}

start_node() {
  say "Starting Kubernetes"
  launch_node
  wait_until "the API server" test -e "$RUN_DIR/api-started"
  wait_until "the API server on port $PORT" api_answers
  has_data || kube create --validate=false --filename "$DEMO_SOURCE/site.yaml" >/dev/null
  say "Starting the node and its 8 pretend GPUs"
  wait_until "the node" node_is_ready
  kube patch node gpu-node-1 --subresource status \
    --patch '{"status": {"capacity": {"nvidia.com/gpu": "8"}, "allocatable": {"nvidia.com/gpu": "8"}}}' >/dev/null
  wait_until "the controller manager" namespaces_accept_pods
}

stop_node() {
  local keeper deadline=$((SECONDS + 60))
  keeper=$(node_keeper) || return 0
  rm -f "$RUN_DIR/ready"
  # The kernel ends a PID namespace's processes with its first one, and only then lets the keeper go.
  if [[ -s $RUN_DIR/init.pid ]]; then
    kill -KILL "$(<"$RUN_DIR/init.pid")" 2>/dev/null || true
  else
    kill -KILL "$keeper" 2>/dev/null || true
  fi
  while node_keeper >/dev/null; do
    ((SECONDS < deadline)) || die "The demo cluster's process $keeper does not end: check that the disk of $DEMO_DIR answers."
    sleep 0.05
  done
}

enter_node() {
  nsenter --target "$(<"$RUN_DIR/init.pid")" --user --net --mount --pid --preserve-credentials \
    env --chdir /run/gpuperch/state "${NODE_ENVIRONMENT[@]}" "TERM=${TERM:-dumb}" "$@"
}

api_was_replaced() { [[ $(<"$RUN_DIR/api.pid") != "$1" ]]; }

restart_api() {
  local old
  old=$(<"$RUN_DIR/api.pid")
  enter_node bash -c "kill -KILL $old"
  wait_until "a new API server" api_was_replaced "$old"
  wait_until "the API server" api_answers
}
