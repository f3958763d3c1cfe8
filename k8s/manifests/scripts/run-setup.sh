# shellcheck shell=sh disable=SC2154 # run.sh sets the variables.
# What a run needs before its program starts.

# Ends with a word that gpuperch's diagnosis knows, and a sentence for the log.
give_up() {
  echo "gpuperch: $2" >&2
  echo "gpuperch-$1: $2" >/dev/termination-log
  exit 1
}

# The code is put together beside the run's folder and renamed into place, so pods need no lock, and an attempt that
# is killed leaves no half of it. A later attempt finds the folder, and keeps it as it is.
unpack() {
  job=${dir%/*}
  part=$job/.part-${dir##*/}$suffix
  new=$part/${dir##*/}
  make_shared "${job%/*}" "$job" || return
  rm -rf "$part"
  mkdir -p "$new/.gpuperch" || return
  (
    set -e
    cd "$new"
    umask 0
    if [ -n "$base" ]; then
      cp -RP "$store/code/$base/tree/." .
      sh -e "$store/code/$base/modes"
      cat "$store/code/$base/files" >.gpuperch/files
    fi
    sh -e "$given/code"
    cat "$given/run.json" >.gpuperch/run.json
    chmod 644 .gpuperch/files .gpuperch/run.json
    : >.gpuperch/ready
  ) &
  # In a condition, the shell would ignore set -e.
  wait $! || { rm -rf "$part"; exit 1; }
  # The folder is there already if another pod was quicker, or if files were copied to it while the job waited.
  if ! mv "$new" "$job/" 2>/dev/null && [ ! -e "$own/ready" ]; then
    rm "$new/.gpuperch/ready" && cp -RP "$new/." "$dir/" && : >"$own/ready"
  fi
  rm -rf "$part"
  [ -e "$own/ready" ]
}

prepare_folder() {
  # The first of several workers does the copying, unless it is late.
  waited=0
  case $title in
    *-0 | "" | "$GPUPERCH_POD") ;;
    *) while [ ! -e "$own/ready" ] && [ $((waited += 1)) -le 30 ]; do sleep 1; done ;;
  esac
  [ ! -e "$own/ready" ] || exit 0
  [ -z "$base" ] || [ -e "$store/code/$base/files" ] || give_up code "There is no $store/code/$base."
  unpack
}

# Each installation gets a folder of its own, and the first that succeeds names it in a file for all later ones.
install() {
  python=$(command -v python || command -v python3) || { echo "The image has no Python." >&2; exit 1; }
  facts=$("$python" -c 'import os, platform, site, sys
print("%s-%s-%d.%d" % (os.getuid(), platform.machine(), *sys.version_info[:2]))
print(site.getusersitepackages() if site.ENABLE_USER_SITE else "")') || exit
  pointer=$store/packages/$packages-${facts%%[!0-9a-z_.-]*}
  user_site=${facts#"${facts%%/*}"}
  PYTHONPATH=$PYTHONPATH${PYTHONPATH:+${user_site:+:}}$user_site
  if ! prefix=$(cat "$pointer" 2>/dev/null) || [ ! -d "$store/packages/${prefix:-none}" ]; then
    make_shared "${store%/*}" "$store" "$store/packages" || exit
    prefix=${pointer##*/}-$GPUPERCH_POD
    mkdir -p "$store/packages/$prefix" || exit
    # --user leaves the image's own packages alone, but a virtual environment refuses it.
    if [ -n "$user_site" ]; then set -- --user; else set -- --prefix "$store/packages/$prefix"; fi
    PYTHONPATH=$PYTHONPATH PYTHONUSERBASE=$store/packages/$prefix PIP_BREAK_SYSTEM_PACKAGES=1 PIP_ROOT_USER_ACTION=ignore \
      "$python" -m pip install "$@" --disable-pip-version-check --no-cache-dir --no-input --no-warn-script-location \
      -r "$requirements" </dev/null || { rm -rf "${store:?}/packages/$prefix"; exit 1; }
    if first=$(cat "$pointer" 2>/dev/null) && [ -d "$store/packages/${first:-none}" ]; then
      rm -rf "${store:?}/packages/$prefix"
      prefix=$first
    else
      echo "$prefix" >"$pointer.$GPUPERCH_POD" && mv -f "$pointer.$GPUPERCH_POD" "$pointer"
    fi
  fi
  # As a file, so that shells in the job can have the same packages.
  # shellcheck disable=SC2016 # $PATH is for those shells.
  PYTHONPATH=$PYTHONPATH "$python" -c 'import glob, os, shlex, sys
prefix = sys.argv[1]
sites = glob.glob(glob.escape(prefix) + "/lib*/python*/*-packages") + [os.environ["PYTHONPATH"]]
print("export PYTHONUSERBASE=%s PYTHONPATH=%s PATH=%s:\"$PATH\"" % (
    shlex.quote(prefix), shlex.quote(":".join(filter(None, sites))), shlex.quote(prefix + "/bin")))' \
    "$store/packages/$prefix" >"$own/environment$suffix"
}
