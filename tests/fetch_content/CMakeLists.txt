# A project that takes Sheen's core from git. scripts/test-fetch-content builds it.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)
include(CTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(FetchContent)
if(SHEEN_BUILD_TESTING)
  # From its sources, so that it uses the same C++ library.
  set(BUILD_GMOCK OFF CACHE BOOL "")
  FetchContent_Declare(GTest SOURCE_DIR ${GOOGLETEST_SOURCES} SYSTEM OVERRIDE_FIND_PACKAGE)
  FetchContent_MakeAvailable(GTest)
  set_target_properties(gtest gtest_main PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
endif()

set(SHEEN_OPTIONAL_LIBRARIES OFF CACHE STRING "")
FetchContent_Declare(sheen GIT_REPOSITORY ${SHEEN_URL} GIT_TAG ${SHEEN_COMMIT})
FetchContent_MakeAvailable(sheen)
if(CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Sheen chose a build type for the project")
endif()

set(examples ${sheen_SOURCE_DIR}/examples)
add_executable(clamp_outputs ${examples}/custom_pass/clamp_outputs.cpp)
target_link_libraries(clamp_outputs PRIVATE sheen::sheen)
add_executable(variants ${examples}/engine/variants.c)
target_link_libraries(variants PRIVATE sheen::c)

set(shader ${sheen_SOURCE_DIR}/tests/left_out/fill.sir)
sheen_add_shaders(variants ${shader})

add_test(NAME library COMMAND clamp_outputs ${shader})
add_test(NAME c_api COMMAND variants)
set_tests_properties(c_api PROPERTIES PASS_REGULAR_EXPRESSION "OpStore %value %int_205.*OpStore %value %int_305")
add_test(NAME program COMMAND sheen::program opt ${shader} -o fill.spv)
