# What Sheen needs to build and test, apart from a C++20 compiler.
name: sheen
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake=4.4.4
  - ninja=1.13.2
  - cli11=2.7.2
  - embree=4.4.1
  - fast_float=8.1.0
  - fmt=12.1.0  # 12.2.0 does not compile for 32-bit x86
  - glslang=16.6.0
  - libpng=1.6.59
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - nlohmann_json=3.12.0
  - spirv-headers=1.4.350.0
  - spirv-tools=2026.2
  - unordered_dense=4.8.1
  - zlib=1.3.2  # for libpng
  # For the tests
  - gtest=1.18.0
  - shaderc=2026.3  # for glslc, which sheen-glslc is compared with
  - mesa-lavapipe=26.2.3
