# shellcheck shell=bash
# The jobs that the demo opens with.

# NAMESPACE NAME OWNER GPUS PHASE TRAINING-FLAGS...
EXAMPLE_JOBS=(
  "default classifier-baseline  demo-user 2 Running   --lr 0.01 --steps 170000 --step-seconds 0.5 --seed 1"
  "default classifier-fast-lr   demo-user 2 Running   --lr 0.05 --steps 170000 --step-seconds 0.5 --seed 1"
  "default classifier-pilot     demo-user 1 Succeeded --lr 0.03 --steps 1500 --step-seconds 0 --seed 2"
  "default classifier-lr-probe  user-1    1 Failed    --lr 2 --steps 1500 --step-seconds 0 --seed 2"
  "team-a  ranker-finetune      user-2    1 Running   --lr 0.02 --steps 85000 --step-seconds 1 --seed 3"
  "default classifier-full-run  user-1    6 Pending   --lr 0.02 --steps 170000 --step-seconds 0.5 --seed 4"
)

print_example_job() { # NAME OWNER GPUS TRAINING-FLAGS
  local labels="{app.kubernetes.io/name: $1, app.kubernetes.io/managed-by: gpuperch, gpuperch/type: training}"
  cat <<END
apiVersion: batch/v1
kind: Job
metadata:
  name: $1
  labels: $labels
  annotations:
    gpuperch/format: "1"
    gpuperch/owner: $2
    gpuperch/logdir: /data/logs/$1
    gpuperch/tensorboard-image: gpuperch.local/trainer:1
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: $labels
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: gpuperch.local/trainer:1
          command: [python, /opt/demo/train.py, "${4// /\", \"}"]
          env: [{name: TENSORBOARD_LOG_DIR, value: /data/logs/$1}]
          resources: {limits: {nvidia.com/gpu: $3}}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, hostPath: {path: /mnt/nfs_share, type: Directory}}]
END
}

# What a submission with --tensorboard would have added, so that the list has curves to show.
print_example_viewer() { # NAME JOB-UID
  local labels="{app.kubernetes.io/name: tensorboard, app.kubernetes.io/managed-by: gpuperch, gpuperch/viewer-of: $1}"
  cat <<END
apiVersion: apps/v1
kind: Deployment
metadata:
  name: $1-tensorboard
  labels: $labels
  annotations: {gpuperch/format: "1", gpuperch/logdir: /data/logs/$1}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: $1, uid: $2}]
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {gpuperch/viewer-of: $1}}
  template:
    metadata:
      labels: $labels
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: tensorboard
          image: gpuperch.local/trainer:1
          command: [tensorboard, --logdir, /data/logs/$1, --host, 127.0.0.1, --port, "6006"]
          volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
      volumes: [{name: data, hostPath: {path: /mnt/nfs_share, type: Directory}}]
END
}

# A finished job counts once the Job says so too, and a waiting one once the scheduler has said why.
example_job_settled() { # NAMESPACE NAME PHASE
  local get=(kube --namespace "$1" get) pod=(pods --selector "job-name=$2")
  case $3 in
    Running) [[ $("${get[@]}" "${pod[@]}" --output 'jsonpath={.items[*].status.phase}') == Running ]] ;;
    Pending) [[ $("${get[@]}" "${pod[@]}" --output 'jsonpath={.items[*].status.conditions[*].reason}') == Unschedulable ]] ;;
    Succeeded) [[ $("${get[@]}" job "$2" --output 'jsonpath={.status.conditions[*].type}') == *Complete* ]] ;;
    Failed) [[ $("${get[@]}" job "$2" --output 'jsonpath={.status.conditions[*].type}') == *Failed* ]] ;;
  esac
}

add_example_jobs() { # ROW...
  local row namespace name owner gpus phase flags existing uid added=()
  existing=$(kube get jobs --all-namespaces --output 'jsonpath={range .items[*]} {.metadata.namespace}/{.metadata.name} {end}')
  for row in "$@"; do
    read -r namespace name owner gpus phase flags <<<"$row"
    [[ $existing != *" $namespace/$name "* ]] || continue
    delete_as_node_root "$DEMO_DIR/share/logs/$name" # an earlier run's curve would mix with this one's
    uid=$(print_example_job "$name" "$owner" "$gpus" "$flags" |
      kube --namespace "$namespace" create --validate=false --filename - --output 'jsonpath={.metadata.uid}')
    if [[ $namespace == default && $phase != Pending ]]; then
      print_example_viewer "$name" "$uid" | kube --namespace default create --validate=false --filename - >/dev/null
    fi
    added+=("$row")
  done
  for row in "${added[@]}"; do
    read -r namespace name _ _ phase _ <<<"$row"
    wait_until "the example job $name to be $phase" example_job_settled "$namespace" "$name" "$phase"
  done
}

seed_example_jobs() {
  say "Starting the example jobs"
  # The last one must find the GPUs taken.
  add_example_jobs "${EXAMPLE_JOBS[@]:0:${#EXAMPLE_JOBS[@]}-1}"
  add_example_jobs "${EXAMPLE_JOBS[-1]}"
  seed_pretend_fleet
}
