# A current g++, for .ci/current-gcc. It is apart from the linters, which would otherwise read its headers.
name: sheen-gcc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-64=16.2.0
