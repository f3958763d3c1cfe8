# For rattler-build. Run it through packaging/conda/build, which provides the two folders of sources.
package:
  name: gpuperch
  version: ${{ env.get("GPUPERCH_VERSION") }}

source:
  - path: ${{ env.get("GPUPERCH_SOURCES") }}/gpuperch
    use_gitignore: false
  # The libraries and icons that conda-forge has no package of.
  - path: ${{ env.get("GPUPERCH_SOURCES") }}/others
    target_directory: others
    use_gitignore: false

build:
  script: build.sh

requirements:
  build:
    - gcc_linux-64 14.*
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - cpp-expected
    - isa-l
    - libarchive * lgpl*  # The other build links LZO, which is under the GPL.
    - libcurl
    - libgit2
    - libgl-devel
    - libssh
    - libvterm
    - nlohmann_json
    - qt6-main 6.9.*
    - simdjson
    - yaml-cpp
  run:
    - __glibc >=2.28
    - fonts-conda-forge
    - libarchive * lgpl*
    - libvterm

tests:
  - script:
      - gpuperch --version
      - QT_QPA_PLATFORM=offscreen gpuperch-desktop --version

about:
  summary: Desktop dashboard and command line for GPU jobs on Kubernetes and YARN
  license_file: NOTICE.md
