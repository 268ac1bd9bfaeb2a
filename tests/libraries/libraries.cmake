# The drop-in libraries. Each user is built twice, with Sheen's headers and library and with the real ones, and both
# programs have to print the same file. Sheen does not need shaderc, so its twin is built only where it is found.

function(sheen_add_library_user name api)
  add_executable(${name} libraries/${api}_user.cpp)
  target_compile_options(${name} PRIVATE ${unoptimised})
  target_link_libraries(${name} PRIVATE ${ARGN} -pthread)
  add_test(NAME ${name} COMMAND bash -o pipefail -c [["$0" | diff "$1" -]] $<TARGET_FILE:${name}> ${CMAKE_CURRENT_SOURCE_DIR}/libraries/${api}.txt)
endfunction()

sheen_add_library_user(shaderc_user shaderc sheen::shaderc)
target_compile_definitions(shaderc_user PRIVATE STACK_BYTES=131072)
sheen_add_library_user(glslang_user glslang sheen::glslang_api)
if(SHEEN_SANITIZE)
  return()  # the twins have none of Sheen's code
endif()

sheen_add_library_user(real_glslang_user glslang glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

find_library(SHEEN_REAL_SHADERC NAMES shaderc_shared shaderc HINTS ENV PEERS PATH_SUFFIXES lib DOC "The real libshaderc, to compare with")
find_path(SHEEN_REAL_SHADERC_INCLUDE_DIR shaderc/shaderc.hpp HINTS ENV PEERS PATH_SUFFIXES include)
if(SHEEN_REAL_SHADERC AND SHEEN_REAL_SHADERC_INCLUDE_DIR)
  sheen_add_library_user(real_shaderc_user shaderc ${SHEEN_REAL_SHADERC})
  target_compile_definitions(real_shaderc_user PRIVATE STACK_BYTES=8388608)
  target_include_directories(real_shaderc_user SYSTEM PRIVATE ${SHEEN_REAL_SHADERC_INCLUDE_DIR})
endif()
