#!/usr/bin/env bash
# The recipe's build script. rattler-build runs it in the sources, with the compilers and the prefix in its variables.
set -euo pipefail
read -ra toolchain_flags <<<"$CMAKE_ARGS"
others=$PWD/others

install -D --target-directory "$PREFIX/lib" "$others"/lib/*
install -D -m 644 --target-directory "$PREFIX/share/doc/gpuperch/licences" "$others"/licences/*

# conda-forge's Qt 6 comes without WebEngine, so TensorBoard opens in the browser.
cmake -S . -B build -G Ninja "${toolchain_flags[@]}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2 \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS -isystem $others/include" \
  -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_UNITY_BUILD=ON -DGPUPERCH_WEBENGINE=OFF \
  -DCCACHE_PROGRAM=OFF -DMOLD_PROGRAM=OFF -DCSV_LIBRARY="$PREFIX/lib/libcsv.so.3" -DWSLAY_LIBRARY="$PREFIX/lib/libwslay.so.1" \
  -DPROTOZERO_INCLUDE_DIR="$others/include" -DBOOTSTRAP_ICONS_DIR="$others/icons"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
