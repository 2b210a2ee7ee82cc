# `./run` adds the version of Python that `python3` has, so that the wheel fits it.
name: rostrum-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nanobind=2.12
  - numpy=2
  - pandas
  - pytest
  - patchelf=0.19
  - wheel
