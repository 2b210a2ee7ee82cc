name: rostrum-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1 # for clang-tidy's headers, and to precompile LibTorch's
  - clang-tools=22.1
  - ruff=0.16
  - mypy=2.3
