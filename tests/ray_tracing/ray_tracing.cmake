# Splitting, fusing and running ray-tracing pipelines (docs/guide/ray-tracing.md).

add_executable(path_tracer ${PROJECT_SOURCE_DIR}/examples/path_tracer/host.cpp)
target_link_libraries(path_tracer PRIVATE Vulkan::Vulkan sheen_headers)
target_compile_options(path_tracer PRIVATE -O0 -fno-sanitize=all)
target_link_options(path_tracer PRIVATE -fno-sanitize=all)
set_target_properties(path_tracer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_sources(end_to_end_tests PRIVATE ray_tracing/positions_test.cpp ray_tracing/ray_tracing_test.cpp)
add_dependencies(end_to_end_tests path_tracer)

add_executable(random_pipelines ray_tracing/random_pipelines.cpp)
target_compile_options(random_pipelines PRIVATE -O0)
target_link_libraries(random_pipelines PRIVATE random_generators sheen_programs)
if(SHEEN_SANITIZE)
  add_test(NAME random_pipelines COMMAND random_pipelines --count 6)
else()
  add_test(NAME random_pipelines COMMAND random_pipelines --count 60)
endif()
