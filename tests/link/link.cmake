# Pipelines drawn before and after linking (docs/internals/assurance.md).

add_executable(draw_linked link/draw_linked.cpp link/drawing.cpp link/renderer.cpp)
target_include_directories(draw_linked PRIVATE .)
target_compile_definitions(draw_linked PRIVATE SHEEN_VULKAN_DRIVER="${SHEEN_VULKAN_DRIVER}")
target_compile_options(draw_linked PRIVATE -O0)
target_link_libraries(draw_linked PRIVATE sheen_programs)
add_test(NAME draw_linked COMMAND draw_linked --strict ${CMAKE_CURRENT_LIST_DIR}/cases)
