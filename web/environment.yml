# What the npm package and the playground need, beside ../environment.yml.
name: sheen-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - nodejs=26.10.0
