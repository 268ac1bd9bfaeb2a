# sheen_driver: what the public headers declare. It reaches glslang and SPIRV-Tools through two plug-ins.

# Programs and plug-ins find each other by their places, whatever folder a parent project has chosen for its own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "")

find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(glslang REQUIRED)

file(GLOB driver_sources CONFIGURE_DEPENDS src/api/*.cpp src/platform/*.cpp src/external/glslang/*.cpp
     src/external/spirv_tools/*.cpp src/reports/*/*.cpp)
list(FILTER driver_sources EXCLUDE REGEX "/(glslang|spirv_tools)/plugin\\.cpp$")

add_library(sheen_driver STATIC ${driver_sources})
target_include_directories(sheen_driver PUBLIC include)
target_compile_definitions(sheen_driver PRIVATE SHEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sheen_driver PRIVATE sheen_core nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
sheen_precompile(sheen_driver <algorithm> <filesystem> <functional> <map> <optional> <span> <string> <vector>)

# A process holds one shared C++ library, the first that it loads. A conda prefix has a newer one than the system's, and
# its libraries need it, so whatever links the C++ library dynamically must look there first. Installation copies them
# all to lib/sheen.
function(sheen_prefer_dependencies_runtime target)
  target_link_directories(${target} PRIVATE $<TARGET_FILE_DIR:glslang::glslang>)
  set_target_properties(${target} PROPERTIES
    BUILD_RPATH $<TARGET_FILE_DIR:glslang::glslang>
    INSTALL_RPATH $ORIGIN/../lib/sheen)
endfunction()

# src/platform/plugin.cpp knows these folders.
function(sheen_add_plugin name folder)
  add_library(${name}_plugin MODULE src/${folder}/plugin.cpp)
  target_include_directories(${name}_plugin PRIVATE include src)
  target_link_libraries(${name}_plugin PRIVATE ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sheen
    CXX_VISIBILITY_PRESET hidden)
  sheen_prefer_dependencies_runtime(${name}_plugin)
  set_target_properties(${name}_plugin PROPERTIES INSTALL_RPATH $ORIGIN)
  add_dependencies(sheen_driver ${name}_plugin)
  install(TARGETS ${name}_plugin RUNTIME_DEPENDENCY_SET plugin_libraries LIBRARY DESTINATION lib/sheen)
endfunction()

sheen_add_plugin(glsl external/glslang glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits Threads::Threads)
sheen_add_plugin(spirv_tools external/spirv_tools ${SPIRV-Tools_LIBRARIES})
