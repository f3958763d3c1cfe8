# shellcheck shell=bash
# The cluster's folder: whose it is, who may work in it, and how it is emptied.

FOLDER_MARKER=$DEMO_DIR/.gpuperch-demo

is_our_folder() { [[ -f $FOLDER_MARKER ]]; }

refuse_foreign_folder() {
  is_our_folder || [[ -d $DEMO_DIR && -z $(ls -A "$DEMO_DIR") ]] ||
    die "$DEMO_DIR holds files that are not the demo cluster's: set GPUPERCH_DEMO_DIR to a new or empty folder."
}

# Held until this script ends.
lock_folder() {
  [[ -r $DEMO_DIR && -w $DEMO_DIR ]] || die "Cannot write to $DEMO_DIR: set GPUPERCH_DEMO_DIR to a folder of your own."
  exec {FOLDER_LOCK}<"$DEMO_DIR"
  flock --nonblock "$FOLDER_LOCK" && return
  say "Waiting for another command on the demo cluster"
  # In short turns, so that no waiter outlives an interrupted script.
  until flock --timeout 0.2 "$FOLDER_LOCK"; do :; done
}

claim_folder() {
  while :; do
    mkdir -p "$DEMO_DIR" 2>/dev/null || die "Cannot create $DEMO_DIR: set GPUPERCH_DEMO_DIR to a folder that you can write to."
    lock_folder
    [[ $DEMO_DIR -ef /dev/fd/$FOLDER_LOCK ]] && break
    exec {FOLDER_LOCK}<&- # `remove` deleted it while we waited
  done
  refuse_foreign_folder
  touch "$FOLDER_MARKER"
  chmod 700 "$DEMO_DIR" # it holds the keys, and a folder that any pod may write to
}

# Pods leave files that belong to sub-IDs, which only the root of such a namespace may delete.
delete_as_node_root() {
  rm -rf -- "$@" 2>/dev/null && return
  describe_user_namespace
  "${USER_NAMESPACE[@]}" rm -rf -- "$@"
}

# Its first start came to an end, so that it may hold the user's work.
has_data() { [[ -e $DATA_DIR/complete ]]; }

delete_run_folder() {
  # Earlier releases kept the claims' files here.
  if [[ $(ls -A "$RUN_DIR/volumes" 2>/dev/null) ]]; then
    mv --backup=numbered --no-target-directory "$RUN_DIR/volumes" "$DEMO_DIR/share/old-claims"
    say "The files of the earlier release's claims are now in $DEMO_DIR/share/old-claims."
  fi
  delete_as_node_root "$RUN_DIR"
}

prepare_folder() {
  delete_run_folder
  delete_as_node_root "$LOG_DIR"
  has_data || delete_as_node_root "$DATA_DIR"
  mkdir -p "$RUN_DIR" "$DATA_DIR" "$LOG_DIR" "$DEMO_DIR/share"
  # Examples run as root, and would otherwise create logs/ and lock other users' pods out of it.
  [[ -e $DEMO_DIR/share/logs ]] || mkdir -m 777 "$DEMO_DIR/share/logs"
  chmod 777 "$DEMO_DIR/share"
}
