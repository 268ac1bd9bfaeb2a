# The compiler of macos.cmake.
name: sheen-zig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - zig=0.15.2
