# Compiler flags and build options for every target.

option(SHEEN_SANITIZE "Build with ASan, UBSan and the C++ library's assertions" OFF)
option(SHEEN_PRECOMPILE_HEADERS "Precompile the standard headers, which speeds up a full build" OFF)
option(SHEEN_STATIC_RUNTIME "Link the C++ library into the program, which makes it start sooner" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS)
  set(CMAKE_BUILD_TYPE Release)
endif()

# At -O3, GCC takes the spare room of a SmallVector for a value that may be uninitialised.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off -ffunction-sections -fdata-sections)

if(SHEEN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

function(sheen_precompile target)
  if(SHEEN_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()
