# For the tests. `./run` adds the version of Python that `python3` has.
name: rostrum-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nanobind=2.12
  - numpy=2
  - pandas
  - pytest
