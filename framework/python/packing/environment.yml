# `./run wheel` adds Python and nanobind.
name: rostrum-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - auditwheel=6
  - patchelf=0.19
  - pyelftools
  - tomli
  - wheel
