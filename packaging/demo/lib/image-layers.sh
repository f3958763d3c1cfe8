# shellcheck shell=bash
# The layers of the demo's images. The node adds the training program on top at every start.

pack_layer() { tar --directory "$1" --owner 0 --group 0 --numeric-owner --mode a+rX --create --file "$2" .; }

# BusyBox and this computer's C library.
make_base_layer() { # UNPACKED-BUSYBOX ROOT OUTPUT
  local root=$2 libraries loader libc applet
  mkdir -p "$root"/{bin,etc,root,usr/bin}
  mkdir -m 1777 "$root/tmp"
  find "$1" -type f -path '*/bin/busybox' -exec cp {} "$root/bin/" \;
  for applet in $("$root/bin/busybox" --list); do
    [[ $applet == busybox ]] || ln -s busybox "$root/bin/$applet"
  done
  ln -s /bin/busybox "$root/usr/bin/env"
  printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/tmp:/bin/sh >"$root/etc/passwd"
  printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"

  libraries=$(ldd "$root/bin/busybox")
  loader=$(awk '$1 ~ /^\/.*ld-linux/ { print $1 }' <<<"$libraries")
  libc=$(awk '$1 == "libc.so.6" { print $3 }' <<<"$libraries")
  cp -L --parents "$loader" "${libc%/*}"/lib{c.so.6,m.so.6,dl.so.2,pthread.so.0,rt.so.1,util.so.1,resolv.so.2} "$root"
  pack_layer "$root" "$3"
}

# Python finds its libraries relative to itself. Only conda's scripts name the folder they were made in, so they go.
make_python_layer() { # ROOT OUTPUT
  cd "$1/opt/conda" || return
  find bin -mindepth 1 ! -name python ! -name python3 ! -name 'python3.[0-9][0-9]' -delete
  rm -rf conda-meta include man share ./*-conda*-linux-gnu lib/{cmake,pkgconfig,terminfo} lib/{tcl,tk,itcl,tdbc,thread,sqlite3.}* \
    lib/lib{python3,protoc,tcl,tk,grpc++,grpc_authorization,grpc_unsecure,grpcpp}* \
    lib/python3.*/{config-*,ensurepip,idlelib,lib2to3,pydoc_data,tkinter,turtledemo}
  find lib -name '*.a' -delete
  find lib -type d \( -name tests -o -name __pycache__ \) -prune -exec rm -rf {} +
  # Otherwise every container would compile TensorBoard again.
  env -i bin/python -m compileall -q -j 0 --invalidation-mode unchecked-hash -s "$1" -p / "$PWD"/lib/python3.[0-9][0-9]
  printf '%s\n' '#!/opt/conda/bin/python' 'from tensorboard.main import run_main' 'run_main()' >bin/tensorboard
  chmod 755 bin/tensorboard
  pack_layer "$1" "$2"
}
