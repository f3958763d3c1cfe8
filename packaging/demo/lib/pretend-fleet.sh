# shellcheck shell=bash
# Nodes with no kubelet and jobs that only occupy them, so that the GPU and queue pages have a fleet to show.

# NAME PRODUCT HEALTHY-OF-8 CORDONED
PRETEND_NODES=(
  "pretend-a100-1 NVIDIA-A100-SXM4-80GB 8 false"
  "pretend-a100-2 NVIDIA-A100-SXM4-80GB 8 false"
  "pretend-a100-3 NVIDIA-A100-SXM4-80GB 7 false"
  "pretend-a100-4 NVIDIA-A100-SXM4-80GB 8 true"
  "pretend-h100-1 NVIDIA-H100-80GB-HBM3 8 false"
  "pretend-h100-2 NVIDIA-H100-80GB-HBM3 8 false"
)

# NAMESPACE NAME OWNER GPUS NODE HOURS. The last two wait: one for its node, and one for its team's quota.
PRETEND_JOBS=(
  "team-vision pretend-segmenter user-1 8 pretend-a100-1 72"
  "team-vision pretend-detector  user-2 5 pretend-a100-2 48"
  "team-llm    pretend-embedder  user-3 4 pretend-a100-3 48"
  "team-llm    pretend-pretrain  user-3 8 pretend-h100-1 96"
  "team-llm    pretend-finetune  user-4 6 pretend-h100-2 24"
  "team-llm    pretend-distil    user-4 4 pretend-h100-2 96"
  "team-vision pretend-tracker   user-2 4 pretend-a100-2 96"
)

print_pretend_node() { # NAME PRODUCT HEALTHY CORDONED
  local size='pods: "110", cpu: "64", memory: 1Ti'
  cat <<END
---
apiVersion: v1
kind: Node
metadata:
  name: $1
  labels: {kubernetes.io/hostname: $1, nvidia.com/gpu.product: $2, gpuperch.local/pretend: "true"}
spec:
  unschedulable: $4
  taints: [{key: gpuperch.local/pretend, effect: NoSchedule}]
status:
  conditions: [{type: Ready, status: "True"}]
  capacity: {$size, nvidia.com/gpu: "8"}
  allocatable: {$size, nvidia.com/gpu: "$3"}
END
}

print_pretend_team() { # NAMESPACE GPUS
  cat <<END
---
{apiVersion: v1, kind: Namespace, metadata: {name: $1}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus, namespace: $1}, spec: {hard: {requests.nvidia.com/gpu: "$2"}}}
END
}

# With no grace period, since no kubelet would ever confirm a pod's deletion.
print_pretend_job() { # NAMESPACE NAME OWNER GPUS NODE HOURS
  cat <<END
apiVersion: batch/v1
kind: Job
metadata: {name: $2, namespace: $1, annotations: {gpuperch/owner: $3}}
spec:
  activeDeadlineSeconds: $(($6 * 3600))
  template:
    metadata:
      labels: {gpuperch.local/pretend: "true"}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 0
      nodeSelector: {kubernetes.io/hostname: $5}
      tolerations: [{key: gpuperch.local/pretend, operator: Exists}]
      containers: [{name: main, image: gpuperch.local/pretend, resources: {limits: {nvidia.com/gpu: $4}}}]
END
}

# Does what its kubelet would have.
start_pretend_pod() { # NAMESPACE JOB
  local pod node
  read -r pod node < <(kube --namespace "$1" get pods --selector "job-name=$2" --output 'jsonpath={.items[*].metadata.name} {.items[*].spec.nodeName}{"\n"}')
  [[ $node ]] && kube --namespace "$1" patch pod "$pod" --subresource status --type merge --patch '{"status": {"phase": "Running"}}' >/dev/null
}

add_pretend_jobs() { # ROW...
  local row fields
  for row in "$@"; do
    read -ra fields <<<"$row"
    echo ---
    print_pretend_job "${fields[@]}"
  done | kube apply --validate=false --filename - >/dev/null
}

seed_pretend_fleet() {
  local row fields running=("${PRETEND_JOBS[@]:0:${#PRETEND_JOBS[@]}-2}")
  {
    for row in "${PRETEND_NODES[@]}"; do
      read -ra fields <<<"$row"
      print_pretend_node "${fields[@]}"
    done
    print_pretend_team team-vision 16
    print_pretend_team team-llm 24
  } | kube apply --validate=false --filename - >/dev/null

  add_pretend_jobs "${running[@]}"
  for row in "${running[@]}"; do
    read -ra fields <<<"$row"
    wait_until "the pretend job ${fields[1]} to have a node" start_pretend_pod "${fields[@]:0:2}"
  done
  add_pretend_jobs "${PRETEND_JOBS[@]: -2}"
}
