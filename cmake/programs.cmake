# The programs. Starting one is a large part of a typical run, so it loads and relocates as little as it can.

# Programs and plug-ins find each other by their places, whatever folder a parent project has chosen for its own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "")
if(linked_libraries)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # they stay where they are
endif()

# Other projects know it as sheen::EXPORT_NAME.
function(sheen_add_program name export_name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sheen_programs)
  target_compile_options(${name} PRIVATE ${optimise_for_size})
  sheen_link_runtime(${name} -no-pie)
  # Builds depend on the program's file alone, so it has to be newer than all that it runs.
  list(TRANSFORM plugins REPLACE ".+" "$<TARGET_FILE:\\0>")
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${export_name} LINK_DEPENDS "${plugins}")
  add_executable(sheen::${export_name} ALIAS ${name})
  install(TARGETS ${name} EXPORT sheen RUNTIME DESTINATION bin)
endfunction()

sheen_add_program(sheen           program   src/programs/sheen/main.cpp)
sheen_add_program(sheen-glslc     glslc     src/programs/sheen_glslc.cpp)
sheen_add_program(sheen-glslang   glslang   src/programs/sheen_glslang.cpp)
sheen_add_program(sheen-spirv-opt spirv-opt src/programs/sheen_spirv_opt.cpp)

# This code runs once, so fewer pages matter more than faster code.
target_compile_options(sheen_compat PRIVATE ${optimise_for_size})
target_compile_options(sheen_programs PRIVATE ${optimise_for_size})
# CLI11 is the slowest thing to compile.
set_source_files_properties(src/programs/common/arguments.cpp PROPERTIES
  COMPILE_OPTIONS "${unsanitised}"
  COMPILE_DEFINITIONS "CLI11_HAS_CODECVT=0;CLI11_DISABLE_EXTRA_VALIDATORS=1"
  SKIP_UNITY_BUILD_INCLUSION ON)
