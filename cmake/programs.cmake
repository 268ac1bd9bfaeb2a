# The programs. Starting one is a large part of a typical run, so it loads and relocates as little as it can.

# Programs and plug-ins find each other by their places, whatever folder a parent project has chosen for its own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "")
if(linked_libraries)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # they stay where they are
endif()

include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-libstdc++)
  check_cxx_source_compiles("int main() { throw 0; }" SHEEN_HAS_STATIC_RUNTIME)  # a static libc++ may lack libc++abi
endblock()

# For a program or a shared library. The plug-ins load another C++ library, which must not see this one's symbols.
# Libraries that are linked in pass C++ objects, so they have to share theirs.
function(sheen_link_runtime target)
  target_link_options(${target} PRIVATE LINKER:--gc-sections,--as-needed)
  if(SHEEN_STATIC_RUNTIME AND SHEEN_HAS_STATIC_RUNTIME AND NOT SHEEN_SANITIZE AND NOT linked_libraries)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL ${ARGN})
    set_target_properties(${target} PROPERTIES LINK_DIRECTORIES "" BUILD_WITH_INSTALL_RPATH ON)
  else()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/sheen)
  endif()
endfunction()

# Other projects know it as sheen::EXPORT_NAME.
function(sheen_add_program name export_name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen_programs)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Os>)
  sheen_link_runtime(${name} -no-pie)
  # Builds depend on the program's file alone, so it has to be newer than all that it runs.
  list(TRANSFORM plugins REPLACE ".+" "$<TARGET_FILE:\\0>")
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${export_name} LINK_DEPENDS "${plugins}")
  add_executable(sheen::${export_name} ALIAS ${name})
  install(TARGETS ${name} EXPORT sheen RUNTIME DESTINATION bin)
endfunction()

sheen_add_program(sheen           program   src/programs/sheen/main.cpp)
sheen_add_program(sheen-glslc     glslc     src/programs/sheen_glslc.cpp)
sheen_add_program(sheen-spirv-opt spirv-opt src/programs/sheen_spirv_opt.cpp)

# This code runs once, so fewer pages matter more than faster code.
target_compile_options(sheen_compat PRIVATE $<$<CONFIG:Release>:-Os>)
target_compile_options(sheen_programs PRIVATE $<$<CONFIG:Release>:-Os>)
# CLI11 is the slowest thing to compile.
set_source_files_properties(src/programs/common/arguments.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=all
  COMPILE_DEFINITIONS "CLI11_HAS_CODECVT=0;CLI11_DISABLE_EXTRA_VALIDATORS=1"
  SKIP_UNITY_BUILD_INCLUSION ON)
