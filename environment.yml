name: rostrum
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=15
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  - libtorch=2.14.*=cpu_mkl*
  - libboost-devel=1.91
  - spdlog=1.17
  - fmt=12.1
  - nlohmann_json=3.12
  - cli11=2.7
  - tbb-devel=2023.1
  - libhwy=1.4
  - eigen=5.0
  - inja=3.5
  - indicators=2.3
  - libarchive=3.8
  - xxhash=0.8
  - pugixml=1.15
  - gtest=1.17
  - gmock=1.17
  - benchmark=1.9
