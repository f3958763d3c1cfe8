# shellcheck shell=sh
# Makes each folder as open as the one that holds it, so that all who may write to a volume can keep runs on it.
make_shared() {
  for shared; do
    if mkdir "$shared" 2>/dev/null; then
      chmod "$(stat -c %a "${shared%/*}/.")" "$shared" 2>/dev/null
    fi
    [ -d "$shared" ] || mkdir "$shared" || return
  done
}
