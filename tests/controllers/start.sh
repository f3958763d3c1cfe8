# shellcheck shell=bash
# Installs and starts each controller. They listen on every interface, so they run inside the demo node's namespaces,
# where only its API server reaches them, and they end with the node.

INSIDE=/run/gpuperch/state/controllers

cluster() { GPUPERCH_DEMO_DIR=$GPUPERCH_TEST_CLUSTER "$ROOT/packaging/demo/cluster" "$@"; }
kube() { cluster kubectl "$@"; }
apply() { kube apply --server-side --force-conflicts --filename - >/dev/null; }

# Sets `home` to the controller's folder. Fails if it has been started on this cluster.
prepare() { # NAME
  work=$GPUPERCH_TEST_CLUSTER/controllers
  [[ ! -e $work/$1.log ]] || return
  home=$("$HERE/build" "$1")
  mkdir -p "$work/certificates"
  [[ -e $work/certificates/tls.crt ]] || make_certificate "$work/certificates"
}

# One certificate is every webhook's, and its own authority. Kubeflow's operators replace it unless it has their names.
make_certificate() { # FOLDER
  openssl genrsa -traditional -out "$1/tls.key" 2048 2>/dev/null
  openssl req -x509 -key "$1/tls.key" -days 3650 -subj /CN=webhook -out "$1/tls.crt" -addext \
    subjectAltName=IP:127.0.0.1,DNS:training-operator.kubeflow.svc,DNS:kubeflow-trainer-controller-manager.kubeflow-system.svc,DNS:training-operator-ca,DNS:kubeflow-trainer-ca
}

define() { # FILE...
  local file
  for file; do apply <"$file"; done
  kube wait --for condition=Established customresourcedefinitions --all >/dev/null
}

# It gets a /tmp and an /etc of its own, since several insist on finding their certificates there.
launch() { # LOG-NAME [NAME=VALUE]... PROGRAM ARGUMENT...
  # shellcheck disable=SC2016 # The inner shell has the variables.
  cluster enter unshare --mount --propagation private bash -c '
    mount -t tmpfs none /tmp && mount -t tmpfs none /etc
    for folder in /tmp/k8s-{webhook,metrics}-server/serving-certs /etc/kueue/metrics/certs; do
      mkdir -p $folder && cp "$0"/certificates/* $folder
    done
    setsid env "${@:2}" &>"$0/$1.log" </dev/null &' "$INSIDE" "$@"
}

await_port() { # PORT
  cluster enter timeout 120 bash -c "until true </dev/tcp/127.0.0.1/$1; do sleep 0.5; done 2>/dev/null"
}

install_webhooks() { # MANIFESTS NAME PORT [PATTERN]
  kube create --dry-run=client --output json --filename "$1" |
    python3 -B "$HERE/webhooks.py" "$2" "$3" "$work/certificates/tls.crt" "${4:-.}" | apply
}

give_certificate() { # NAMESPACE SECRET
  local files=$work/certificates
  kube create namespace "$1" >/dev/null
  kube --namespace "$1" create secret generic "$2" --from-file "$files" \
    --from-file "ca.crt=$files/tls.crt" --from-file "ca.key=$files/tls.key" >/dev/null
}

write_configuration() { # NAME API-VERSION PORT MORE
  cat >"$work/$1.yaml" <<END
apiVersion: $2
kind: Configuration
health: {healthProbeBindAddress: "0"}
metrics: {bindAddress: "0"}
webhook: {port: $3}
internalCertManagement: {enable: false}
leaderElection: {leaderElect: false}
$4
END
}

start_kueue() {
  prepare kueue || return 0
  define "$home"/manifests/crd/bases/*.yaml
  write_configuration kueue config.kueue.x-k8s.io/v1beta2 9441 \
    $'integrations: {frameworks: [batch/job, kubeflow.org/pytorchjob]}\nfeatureGates: {VisibilityOnDemand: false}'
  launch kueue "$home/kueue" --config $INSIDE/kueue.yaml
  await_port 9441
  install_webhooks "$home/manifests/webhook/manifests.yaml" kueue 9441 '^.(job|pytorchjob|clusterqueue|resourceflavor|workload)\.'
}

start_jobset() {
  prepare jobset || return 0
  define "$home"/manifests/crd/bases/*.yaml
  write_configuration jobset config.jobset.x-k8s.io/v1alpha1 9442 ''
  launch jobset "$home/jobset" --config $INSIDE/jobset.yaml
  await_port 9442
  install_webhooks "$home/manifests/webhook/manifests.yaml" jobset 9442 '^.jobset\.'
}

start_trainer() {
  prepare trainer || return 0
  define "$home"/manifests/crds/trainer.*.yaml
  give_certificate kubeflow-system kubeflow-trainer-webhook-cert
  install_webhooks "$home/manifests/webhook/manifests.yaml" validator.trainer.kubeflow.org 9444
  launch trainer "$home/trainer-controller-manager" --webhook-server-port 9444 --health-probe-bind-address 0
  await_port 9444
  apply <<END
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: two-nodes}
spec:
  mlPolicy: {numNodes: 2}
  template:
    spec:
      replicatedJobs:
      - name: node
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            backoffLimit: 0
            template: {spec: {restartPolicy: Never, containers: [{name: node, image: "gpuperch.local/busybox:1"}]}}
END
}

# Its MPIJob is left out, since mpi-operator's has the same name.
start_training() {
  prepare training || return 0
  define "$home"/manifests/crds/kubeflow.org_{jax,paddle,pytorch,tf,xgboost}jobs.yaml
  give_certificate kubeflow training-operator-webhook-cert
  install_webhooks "$home/manifests/webhook/manifests.yaml" validator.training-operator.kubeflow.org 9445
  # Its own wait for the master needs an image from the internet.
  echo '[{name: wait, image: "gpuperch.local/busybox:1", command: ["true"]}]' >"$work/init.yaml"
  launch training "$home/training-operator.v1" --webhook-server-port 9445 --health-probe-bind-address 0 \
    --metrics-bind-address 0 --pytorch-init-container-template-file $INSIDE/init.yaml \
    --enable-scheme={jax,paddle,pytorch,tf,xgboost}job
  await_port 9445
}

start_mpi() {
  prepare mpi || return 0
  define "$home/manifests/kubeflow.org_mpijobs.yaml"
  launch mpi "$home/mpi-operator" --lock-namespace default --kube-api-qps 50
}

# The pods do not run Ray itself, so the operator must not wait for it.
start_ray() {
  prepare ray || return 0
  define "$home"/manifests/crd/bases/*.yaml
  launch ray ENABLE_PROBES_INJECTION=false ENABLE_INIT_CONTAINER_INJECTION=false "$home/ray" \
    --enable-leader-election=false --metrics-addr 0 --health-probe-bind-address 0 --use-kubernetes-proxy
}

start_argo() {
  prepare argo || return 0
  define "$home"/manifests/crds/minimal/argoproj.io_*.yaml
  tar --create --file "$work/argoexec.tar" --directory "$home" --transform 's,^,opt/argo/,' argoexec
  python3 -B "$ROOT/packaging/demo/node/pack_image.py" gpuperch.local/argoexec:1 '{"Env": ["PATH=/opt/argo:/bin"]}' \
    "$LAYERS_DIR/base.tar" "$work/argoexec.tar" | cluster enter ctr --namespace k8s.io images import - >/dev/null
  kube --namespace default create configmap workflow-controller-configmap >/dev/null
  kube create clusterrole argo-steps --verb create,patch --resource workflowtaskresults.argoproj.io >/dev/null
  kube create clusterrolebinding argo-steps --clusterrole argo-steps --group system:serviceaccounts >/dev/null
  launch argo LEADER_ELECTION_DISABLE=true DEFAULT_REQUEUE_TIME=1s "$home/workflow-controller" \
    --executor-image gpuperch.local/argoexec:1 --executor-image-pull-policy Never --namespace default
}

start_kai() {
  prepare kai || return 0
  define "$home"/manifests/crds/*.yaml
  local class any='{quota: -1, limit: -1, overQuotaWeight: 1}'
  for class in train=50 build=100; do kube create priorityclass "${class%=*}" --value "${class#*=}" >/dev/null; done
  apply <<END
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: default-parent-queue}
spec: {resources: {cpu: $any, gpu: $any, memory: $any}}
---
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: default-queue}
spec: {parentQueue: default-parent-queue, resources: {cpu: $any, gpu: $any, memory: $any}}
END
  launch kai "$home/scheduler" --listen-address 127.0.0.1:8070 --plugin-server-port 8071 --version=false
  launch kai-podgrouper "$home/podgrouper" --metrics-bind-address 0 --health-probe-bind-address 0
  launch kai-binder "$home/binder" --metrics-bind-address 0 --health-probe-bind-address 0
}

start_volcano() {
  prepare volcano || return 0
  define "$home"/manifests/crd/{volcano,jobflow}/bases/*.yaml
  local common=(--kubeconfig /run/gpuperch/state/run/kubeconfig --leader-elect=false)
  launch volcano "$home/controller-manager" "${common[@]}"
  launch volcano-scheduler "$home/scheduler" "${common[@]}"
  kube wait --for create --timeout 60s queues.scheduling.volcano.sh/default >/dev/null
}
