# sheen_run: the devices that run shaders.

file(GLOB_RECURSE run_sources CONFIGURE_DEPENDS src/run/*.cpp)
add_library(sheen_run STATIC ${run_sources})
target_link_libraries(sheen_run PUBLIC sheen_core PRIVATE sheen_driver Threads::Threads)
sheen_precompile(sheen_run <algorithm> <array> <bit> <cmath> <functional> <memory> <optional> <span> <string> <vector>)
