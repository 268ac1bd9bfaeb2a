# sheen_compat: spirv-opt's flags and the C API. sheen-spirv-opt: the program that takes those flags.

file(GLOB compat_sources CONFIGURE_DEPENDS src/compat/spirv_opt/*.cpp src/api/c/*.cpp)
list(FILTER compat_sources EXCLUDE REGEX "/(main|shared_library)\\.cpp$")
add_library(sheen_compat STATIC ${compat_sources})
target_link_libraries(sheen_compat PRIVATE sheen_driver sheen_core)

add_library(sheen_spirv_opt_main OBJECT src/programs/sheen_spirv_opt.cpp src/programs/sheen/heap.cpp)
target_link_libraries(sheen_spirv_opt_main PUBLIC sheen_compat sheen_driver sheen_core)
target_link_options(sheen_spirv_opt_main INTERFACE LINKER:--gc-sections LINKER:--as-needed)
# The passes take the time, so these may as well be small.
foreach(target sheen_compat sheen_spirv_opt_main)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()

add_executable(sheen-spirv-opt)
target_link_libraries(sheen-spirv-opt PRIVATE sheen_spirv_opt_main)
if(TARGET sheen_whole)
  add_executable(sheen_spirv_opt_whole)
  target_link_libraries(sheen_spirv_opt_whole PRIVATE sheen_spirv_opt_main)
  sheen_put_in_front(sheen-spirv-opt sheen_spirv_opt_whole)
else()
  sheen_prefer_dependencies_runtime(sheen-spirv-opt)
endif()

set_target_properties(sheen-spirv-opt PROPERTIES EXPORT_NAME spirv-opt)
add_executable(sheen::spirv-opt ALIAS sheen-spirv-opt)
install(TARGETS sheen-spirv-opt EXPORT sheen RUNTIME DESTINATION bin)
