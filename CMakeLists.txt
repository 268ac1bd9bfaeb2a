cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off)

find_package(SPIRV-Headers REQUIRED)
find_package(fmt REQUIRED)
find_package(unordered_dense REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/core.cmake)

# sheen_driver: pipelines and batches.
file(GLOB driver_sources CONFIGURE_DEPENDS src/driver/*.cpp)
target_sources(sheen_core PRIVATE ${driver_sources})

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
