name: sheen-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1.0
  - libcxx-devel=22.1.0
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - pkg-config=0.29.2  # for scripts/test-examples
