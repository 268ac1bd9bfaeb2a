# sheen_run: the devices that run shaders.

find_package(Vulkan REQUIRED)
include(cmake/vulkan_names.cmake)
sheen_write_vulkan_names(${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h ${generated}/vulkan_names.inc)
sheen_add_plugin(vk Vulkan::Vulkan)

file(GLOB_RECURSE run_sources CONFIGURE_DEPENDS src/run/*.cpp src/vk/*.cpp)
list(FILTER run_sources EXCLUDE REGEX "/plugin\\.cpp$")
add_library(sheen_run STATIC ${run_sources})
target_link_libraries(sheen_run PUBLIC sheen_core PRIVATE sheen_driver Threads::Threads Vulkan::Headers)
sheen_precompile(sheen_run <algorithm> <array> <bit> <cmath> <functional> <memory> <optional> <span> <string> <vector>)
# These loops have to be vectorised, whatever the build's level.
set_source_files_properties(src/run/cpu/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<BOOL:${SHEEN_SANITIZE}>>:-O3>;-fno-math-errno;-fno-trapping-math"
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
