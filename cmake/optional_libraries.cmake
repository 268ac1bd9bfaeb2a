# glslang, SPIRV-Tools, Vulkan, Embree and libpng. src/external/library.h says how the code reaches them.

set(usual_use OFF)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  set(usual_use LOAD)
endif()
set(SHEEN_OPTIONAL_LIBRARIES ${usual_use} CACHE STRING "For each optional library: LOAD it on first use, LINK it in, or leave it OFF")
set(libraries_left_out "")
set(linked_packages "")   # as arguments of find_package
set(linked_libraries "")
set(plugins "")
file(WRITE ${generated}/optional_libraries.draft "")

# Declares SHEEN_WITH_FOLDER, and builds src/external/FOLDER/plugin.cpp as that says. The rest are the library's targets.
macro(sheen_optional_library folder name plugin package)
  string(TOUPPER SHEEN_WITH_${folder} option)
  set(${option} "" CACHE STRING "LOAD, LINK or OFF for ${name}, in place of SHEEN_OPTIONAL_LIBRARIES")
  set(use "${${option}}")
  if(use STREQUAL "")
    set(use ${SHEEN_OPTIONAL_LIBRARIES})
  endif()

  if(NOT use)
    set(use Off)
    list(APPEND libraries_left_out ${folder})
  elseif(NOT use MATCHES "^(LOAD|LINK|ON)$")
    message(FATAL_ERROR "${option} and SHEEN_OPTIONAL_LIBRARIES take LOAD, LINK or OFF, not ${use}")
  elseif(NOT use STREQUAL LINK AND NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    message(FATAL_ERROR "Only Linux has plug-ins. Set ${option} to LINK or OFF")
  else()
    separate_arguments(arguments UNIX_COMMAND ${package})
    find_package(${arguments})
    list(GET arguments 0 package_name)
    if(NOT ${package_name}_FOUND)
      message(FATAL_ERROR "${name} was not found. Add its prefix to CMAKE_PREFIX_PATH, or build without it: "
                          "-D${option}=OFF, or -DSHEEN_OPTIONAL_LIBRARIES=OFF for all five")
    endif()
    if(use STREQUAL LINK)
      set(use Link)
      target_sources(sheen_external PRIVATE src/external/${folder}/plugin.cpp)
      set_source_files_properties(src/external/${folder}/plugin.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      target_link_libraries(sheen_external PRIVATE ${ARGN})
      list(APPEND linked_packages ${package})
      list(APPEND linked_libraries ${ARGN})
    else()
      set(use Load)
      sheen_add_plugin(${plugin} src/external/${folder}/plugin.cpp ${ARGN})
      list(APPEND plugins ${plugin}_plugin)
    endif()
  endif()
  file(APPEND ${generated}/optional_libraries.draft
       "inline constexpr OptionalLibrary ${folder}{\"${name}\", \"${option}\", \"${plugin}\", OptionalLibrary::Use::${use}};\n")
endmacro()

# src/platform/linux/plugin.cpp knows these folders.
function(sheen_add_plugin name source)
  add_library(${name}_plugin MODULE ${source} $<$<STREQUAL:${name},glsl>:src/platform/posix/thread.cpp>)
  target_link_libraries(${name}_plugin PRIVATE sheen_headers -pthread ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sheen
    INSTALL_RPATH $ORIGIN
    CXX_VISIBILITY_PRESET hidden)
  add_dependencies(sheen_external ${name}_plugin)
  install(TARGETS ${name}_plugin RUNTIME_DEPENDENCY_SET plugin_libraries LIBRARY DESTINATION lib/sheen)
endfunction()

sheen_optional_library(glslang     glslang     glsl        glslang     glslang::glslang glslang::SPIRV
                                                                       glslang::glslang-default-resource-limits)
sheen_optional_library(spirv_tools SPIRV-Tools spirv_tools SPIRV-Tools SPIRV-Tools)
sheen_optional_library(vulkan      Vulkan      vk          Vulkan      Vulkan::Vulkan)
sheen_optional_library(embree      Embree      embree      "embree 4"  embree)
sheen_optional_library(libpng      libpng      png         PNG         PNG::PNG)
list(LENGTH plugins plugin_count)
file(APPEND ${generated}/optional_libraries.draft "inline constexpr bool any_is_loaded = ${plugin_count} > 0;\n")
file(COPY_FILE ${generated}/optional_libraries.draft ${generated}/optional_libraries.inc ONLY_IF_DIFFERENT)

sheen_add_generator(generate_vulkan_names tools/generate_vulkan_names.cpp)
# The Vulkan device needs the headers, so it is left out with the loader.
if(vulkan IN_LIST libraries_left_out)
  target_sources(sheen_execute PRIVATE src/execute/vulkan/left_out.cpp)
else()
  find_file(SHEEN_VULKAN_REGISTRY vk.xml HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry REQUIRED
            DOC "The registry that comes with Vulkan's headers")
  set(vulkan_sources ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h ${SHEEN_VULKAN_REGISTRY})
  add_custom_command(
    OUTPUT ${generated}/vulkan_names.inc
    COMMAND generate_vulkan_names ${vulkan_sources} ${generated}/vulkan_names.inc
    DEPENDS generate_vulkan_names ${vulkan_sources}
    VERBATIM)
  file(GLOB device_sources CONFIGURE_DEPENDS src/execute/vulkan/*.cpp)
  list(FILTER device_sources EXCLUDE REGEX "/left_out\\.cpp$")
  target_sources(sheen_execute PRIVATE ${device_sources} ${generated}/vulkan_names.inc)
  target_link_libraries(sheen_execute PUBLIC Vulkan::Headers)
endif()

# A process holds one shared C++ library, the first that it loads. A conda prefix has a newer one than the system's, and
# its libraries need it, so whatever links the C++ library dynamically must look there first.
foreach(library glslang::glslang SPIRV-Tools embree)
  if(TARGET ${library})
    set(CMAKE_BUILD_RPATH $<TARGET_FILE_DIR:${library}>)
    link_directories(${CMAKE_BUILD_RPATH})
    if(plugins)
      set_target_properties(${plugins} PROPERTIES LINK_DIRECTORIES ${CMAKE_BUILD_RPATH} BUILD_RPATH ${CMAKE_BUILD_RPATH})
    endif()
    break()
  endif()
endforeach()
