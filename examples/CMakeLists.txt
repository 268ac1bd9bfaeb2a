# A project of its own, built against an installed Sheen. scripts/test-examples does that.
cmake_minimum_required(VERSION 3.25)
project(sheen_examples LANGUAGES C CXX)

find_package(sheen 0.1 REQUIRED)

add_executable(clamp_outputs custom_pass/clamp_outputs.cpp)
target_link_libraries(clamp_outputs PRIVATE sheen::sheen)

foreach(example bounds_checker collatz profiler)
  add_executable(${example} editing/${example}.cpp)
  target_link_libraries(${example} PRIVATE sheen::sheen)
endforeach()

add_executable(to_c c_backend/to_c.cpp)
target_link_libraries(to_c PRIVATE sheen::sheen)

add_executable(variants engine/variants.c)
target_link_libraries(variants PRIVATE sheen::c)

add_executable(optimize engine/optimize.cpp)
set_target_properties(optimize PROPERTIES CXX_STANDARD 11)
target_link_libraries(optimize PRIVATE sheen::c)

sheen_add_shaders(shaders tint.frag)
