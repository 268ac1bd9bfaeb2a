# For scripts/test-recipes.
name: sheen-recipes
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
  - buildifier=8.5.1
  - meson=1.12.0
  - rust=1.96.0
