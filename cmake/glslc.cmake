# sheen-glslc, which takes glslc's command line.

file(GLOB glslc_sources CONFIGURE_DEPENDS src/compat/glslc/*.cpp src/programs/sheen_glslc.cpp)
add_executable(sheen-glslc ${glslc_sources} src/programs/sheen/compile_workers.cpp src/programs/sheen/depfile.cpp src/programs/sheen/heap.cpp
                           src/programs/sheen/workers.cpp)
target_link_libraries(sheen-glslc PRIVATE sheen_driver sheen_core)
set_property(TARGET sheen-glslc APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:glsl_plugin> $<TARGET_FILE:spirv_tools_plugin>)
target_link_options(sheen-glslc PRIVATE LINKER:--gc-sections LINKER:--as-needed)
# glslang takes the time, so this may as well be small.
target_compile_options(sheen-glslc PRIVATE $<$<CONFIG:Release>:-Os>)
if(TARGET sheen_whole)
  target_link_options(sheen-glslc PRIVATE ${private_runtime})
else()
  sheen_prefer_dependencies_runtime(sheen-glslc)
endif()
set_target_properties(sheen-glslc PROPERTIES EXPORT_NAME glslc)
add_executable(sheen::glslc ALIAS sheen-glslc)
install(TARGETS sheen-glslc EXPORT sheen RUNTIME DESTINATION bin)
