# shellcheck shell=bash disable=SC2034
# Where things are, and how the scripts speak.

DEMO_DIR=$(realpath -ms -- "${GPUPERCH_DEMO_DIR:-${XDG_STATE_HOME:-$HOME/.local/state}/gpuperch/demo}")
TOOLS_DIR=$(realpath -ms -- "${GPUPERCH_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuperch/tools}")
PORT=${GPUPERCH_DEMO_PORT:-16443}

KUBECONFIG_FILE=$DEMO_DIR/kubeconfig
LOG_DIR=$DEMO_DIR/logs
RUN_DIR=$DEMO_DIR/run # lasts from one `up` to the next `down`
DATA_DIR=$DEMO_DIR/data # the objects, claims, images and pod logs, which last until `reset`

# A tool folder is never rebuilt: raise its revision when its contents should change.
KUBERNETES_DIR=$TOOLS_DIR/kubernetes-r1
RUNTIME_DIR=$TOOLS_DIR/runtime-r1
LAYERS_DIR=$TOOLS_DIR/layers-r2
LINTERS_DIR=$TOOLS_DIR/linters-r1

PATH=$PATH:/usr/sbin:/sbin

say() { echo "$*" >&2; }

die() { # [MESSAGE]; without one, the cause has been printed already
  (($# == 0)) || say "$@"
  EXPLAINED=yes
  exit 1
}
