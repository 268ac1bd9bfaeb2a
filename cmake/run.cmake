# sheen_run: the devices that run shaders.

find_package(Vulkan REQUIRED)
include(cmake/vulkan_names.cmake)
find_file(SHEEN_VULKAN_REGISTRY vk.xml HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry REQUIRED
          DOC "The registry that comes with Vulkan's headers")
sheen_write_vulkan_names(${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h ${SHEEN_VULKAN_REGISTRY} ${generated}/vulkan_names.inc)
sheen_add_plugin(vk execute/vulkan Vulkan::Vulkan)
find_package(embree 4 REQUIRED)
sheen_add_plugin(embree external/embree embree)

file(GLOB_RECURSE run_sources CONFIGURE_DEPENDS src/execute/device/*.cpp src/execute/interpreter/*.cpp
     src/execute/equivalence/*.cpp src/execute/vulkan/*.cpp)
list(FILTER run_sources EXCLUDE REGEX "/plugin\\.cpp$")
add_library(sheen_run STATIC ${run_sources})
target_link_libraries(sheen_run PUBLIC sheen_core PRIVATE sheen_driver Threads::Threads Vulkan::Headers)
# For --verify. The devices in turn need src/system, which is part of the driver.
target_link_libraries(sheen_driver PRIVATE sheen_run)
sheen_precompile(sheen_run <algorithm> <array> <bit> <cmath> <functional> <memory> <optional> <span> <string> <vector>)
# These loops have to be vectorised, whatever the build's level.
set_source_files_properties(src/execute/interpreter/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<BOOL:${SHEEN_SANITIZE}>>:-O3>;-fno-math-errno;-fno-trapping-math"
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# sheen_executor: what include/sheen/execute.h declares.

find_package(PNG REQUIRED)
sheen_add_plugin(png external/libpng PNG::PNG)

file(GLOB executor_sources CONFIGURE_DEPENDS src/execute/dispatch/*.cpp src/execute/scripts/*.cpp src/external/libpng/picture.cpp)
add_library(sheen_executor STATIC ${executor_sources})
target_link_libraries(sheen_executor PUBLIC sheen_driver PRIVATE sheen_run)
# Compiling and running shaders take the time, so these may as well be small.
target_compile_options(sheen_executor PRIVATE $<$<CONFIG:Release>:-Os>)
sheen_precompile(sheen_executor <algorithm> <array> <cmath> <deque> <map> <memory> <optional> <span> <string> <variant> <vector>)
