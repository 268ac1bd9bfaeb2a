# What needs a library that was left out gives an error that names the option.

function(needs_library folder)
  if(folder IN_LIST libraries_left_out)
    string(TOUPPER SHEEN_WITH_${folder} option)
    add_test(NAME without_${folder} COMMAND sheen ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(without_${folder} PROPERTIES PASS_REGULAR_EXPRESSION "error: this needs .* left out .* -D${option}=")
  endif()
endfunction()

needs_library(glslang     print --front-end=glslang ../examples/tint.frag)
needs_library(spirv_tools print --validate left_out/fill.sir)
needs_library(vulkan      run --device=vulkan left_out/fill.sir)
needs_library(libpng      test left_out/picture.amber)

# The rest works, the front end and the interpreter too.
add_test(NAME with_the_core COMMAND sheen opt --verify ${PROJECT_SOURCE_DIR}/examples/tint.frag -o tint.spv)
set_tests_properties(with_the_core PROPERTIES PASS_REGULAR_EXPRESSION "verified \"main\"" FAIL_REGULAR_EXPRESSION "error|warning")
