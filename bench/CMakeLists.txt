# sheen-bench (docs/performance.md). Only this program links SPIRV-Tools' optimiser.

find_package(SPIRV-Tools-opt REQUIRED)
find_program(SHEEN_PEER_PROGRAM spirv-opt REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheen-bench EXCLUDE_FROM_ALL ${bench_sources})
target_include_directories(sheen-bench PRIVATE . ../tests)
target_compile_definitions(sheen-bench PRIVATE
  SHEEN_PROGRAM="$<TARGET_FILE:sheen>"
  SHEEN_PEER_PROGRAM="${SHEEN_PEER_PROGRAM}"
  SHEEN_VULKAN_DRIVER="${SHEEN_VULKAN_DRIVER}")
target_link_libraries(sheen-bench PRIVATE sheen_programs SPIRV-Tools-opt)
set_target_properties(sheen-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Only the allocation hook runs while a tool is timed.
target_compile_options(sheen-bench PRIVATE -O0)
set_source_files_properties(heap_meter.cpp PROPERTIES COMPILE_OPTIONS -O2)
add_dependencies(sheen-bench sheen)
sheen_join_folders()
