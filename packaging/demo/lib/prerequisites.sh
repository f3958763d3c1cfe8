# shellcheck shell=bash
# What the demo cluster needs from this computer. Only packaging/setup changes any of it.

# The node, like the prerequisite check, ignores the user's own PATH.
SYSTEM_PATH=/usr/sbin:/usr/bin:/sbin:/bin
declare -A DEMO_PACKAGE_OF=(
  [ip]=iproute2 [iptables]=iptables [socat]=socat [newuidmap]=uidmap [openssl]=openssl [python3]=python3 [mount]=mount
)
SUB_ID_COUNT=65536

sub_id_start() { # /etc/subuid | /etc/subgid
  [[ -r $1 ]] || return 0
  awk -F: -v name="$(id -un 2>/dev/null)" -v id="$(id -u)" -v count=$SUB_ID_COUNT \
    '($1 == name || $1 == id) && $3 >= count { print $2; exit }' "$1"
}

has_sub_ids() { [[ $(sub_id_start /etc/subuid) && $(sub_id_start /etc/subgid) ]]; }

# FIRST-LAST, above every range that anybody has.
free_sub_id_range() {
  { cat /etc/subuid /etc/subgid 2>/dev/null || true; } | awk -F: -v first=100000 -v count=$SUB_ID_COUNT \
    '$2 + $3 > first { first = $2 + $3 } END { printf "%.0f-%.0f\n", first, first + count - 1 }'
}

# Spelled out, because `unshare --map-auto` of util-linux 2.38 picks another user's range for root.
describe_user_namespace() {
  USER_NAMESPACE=(unshare --user --map-root-user
    --map-users "$(sub_id_start /etc/subuid),1,$SUB_ID_COUNT" --map-groups "$(sub_id_start /etc/subgid),1,$SUB_ID_COUNT")
}

check_packages() {
  local program missing=()
  for program in "${!DEMO_PACKAGE_OF[@]}"; do
    PATH=$SYSTEM_PATH type -P "$program" >/dev/null || missing+=("${DEMO_PACKAGE_OF[$program]}")
  done
  ((${#missing[@]} == 0)) || die "System packages are missing: run 'sudo apt-get install ${missing[*]}'."
}

check_sub_ids() {
  has_sub_ids && return
  local range
  range=$(free_sub_id_range)
  die "$(id -un) has no range of $SUB_ID_COUNT IDs in /etc/subuid and /etc/subgid:" \
    "run 'sudo usermod --add-subuids $range --add-subgids $range $(id -un)'."
}

check_user_namespaces() {
  local error
  describe_user_namespace
  error=$("${USER_NAMESPACE[@]}" --net --mount --pid --fork --mount-proc true 2>&1) ||
    die "User namespaces are not allowed here (${error##*$'\n'}): run 'sudo sysctl kernel.unprivileged_userns_clone=1" \
      "user.max_user_namespaces=15000', or make the container privileged if this is one."
}

check_port() {
  if ! [[ $PORT =~ ^[1-9][0-9]{3,4}$ ]] || ((PORT < 1024 || PORT > 65535)); then
    die "GPUPERCH_DEMO_PORT is '$PORT': set it to a port from 1024 to 65535."
  fi
  [[ -z $(ss -Hltn "sport = :$PORT") ]] ||
    die "Port $PORT is taken: stop the program that listens on it, or set GPUPERCH_DEMO_PORT to a free port."
}

check_prerequisites() {
  check_packages
  check_sub_ids
  check_user_namespaces
  check_port
}
