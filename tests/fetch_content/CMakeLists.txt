# A project that takes Sheen from git. scripts/test-fetch-content builds it.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)
include(CTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(FetchContent)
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

sheen_add_shaders(variants ${examples}/tint.frag)

add_test(NAME library COMMAND clamp_outputs ${examples}/tint.frag)
add_test(NAME c_api COMMAND variants)
add_test(NAME program COMMAND sheen::program opt --validate ${examples}/tint.frag -o tint.spv)
