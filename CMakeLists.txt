cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/flags.cmake)

find_package(SPIRV-Headers REQUIRED)
find_package(fmt REQUIRED)
find_package(unordered_dense REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/core.cmake)
include(cmake/rules.cmake)

include(cmake/driver.cmake)
include(cmake/run.cmake)
include(cmake/program.cmake)
include(cmake/package.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
