# How a folder of src/ becomes a library, and how its files are compiled together.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
set(folder_targets "")

# Makes sheen_FOLDER from all the folder's sources, but those that are built apart: plug-ins, programs, drop-in libraries,
# Vulkan's device and each system's own files.
function(sheen_add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^src/(external/.*/plugin\\.cpp|programs/sheen(/main|_)|execute/vulkan/|compat/(shaderc|glslang_c)/|platform/.*/)")
  add_library(sheen_${folder} STATIC ${sources})
  list(TRANSFORM ARGN PREPEND sheen_)
  target_link_libraries(sheen_${folder} PUBLIC ${ARGN} sheen_headers)
  sheen_precompile(sheen_${folder} <algorithm> <array> <cmath> <functional> <optional> <span> <string> <vector>)
  set(folder_targets ${folder_targets} sheen_${folder} PARENT_SCOPE)
endfunction()

function(sheen_precompile target)
  if(SHEEN_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Applies SHEEN_UNITY to the targets of the current folder. Call it last. With WHOLE, each target is one file.
function(sheen_join_folders)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SHEEN_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      string(REPLACE ${PROJECT_BINARY_DIR} generated name ${folder})
      string(REPLACE ${PROJECT_SOURCE_DIR}/ "" name ${name})
      string(MAKE_C_IDENTIFIER ${name} name)
      if(WHOLE IN_LIST ARGN)
        set(name whole)
      endif()
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
    endforeach()
  endforeach()
endfunction()
