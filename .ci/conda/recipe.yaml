# Packs the tree that `./run package` has built.
context:
  version: ${{ env.get("ROSTRUM_VERSION") }}

package:
  name: rostrum
  version: ${{ version }}

build:
  script:
    env:
      ROSTRUM_STAGE: ${{ env.get("ROSTRUM_STAGE") }}
    content: cp -a "$ROSTRUM_STAGE/." "$PREFIX"
  dynamic_linking:
    # The search paths are relative already, and rewriting them would outdate the manifests.
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28,<3.0.a0
    - libstdcxx >=15
    - libboost 1.91.*
    - libtorch 2.14.* cpu_mkl*
    - fmt 12.1.*
    - tbb 2023.1.*
    - libhwy 1.4.*
    - libarchive 3.8.*
    - pugixml 1.15.*

about:
  license: MIT
  summary: Trains symbolic-music generators and judges what they write.
