# Compiler flags and build options for every target.

option(SHEEN_SANITIZE "Build with ASan, UBSan and the C++ library's assertions" OFF)
option(SHEEN_SANITIZE_QUICKLY "Leave out UBSan's checks of pointers, line numbers and the slowest tests" OFF)
option(SHEEN_PRECOMPILE_HEADERS "Precompile the standard headers, which speeds up a full build" OFF)
option(SHEEN_UNITY "Compile each folder as one file, which speeds up a full build and slows down a rebuild" ON)
option(SHEEN_STATIC_RUNTIME "Link the C++ library into the program, which makes it start sooner" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS)
  set(CMAKE_BUILD_TYPE Release)
endif()

# At -O3, GCC takes the spare room of a SmallVector for a value that may be uninitialised.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off)

include(CheckLinkerFlag)
if(SHEEN_SANITIZE)
  # ASan reports a null pointer anyway, and glslang has no run-time type information for `vptr` to check.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,vptr -fno-sanitize-recover=all)
  if(SHEEN_SANITIZE_QUICKLY)
    # Those take over a third of the build, and ASan still checks each access.
    add_compile_options(-fno-sanitize=alignment,object-size,pointer-overflow -g0
                        $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # The default linker takes minutes over this much code.
  check_linker_flag(CXX -fuse-ld=gold SHEEN_HAS_GOLD)
  add_link_options($<$<BOOL:${SHEEN_HAS_GOLD}>:-fuse-ld=gold>)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
endif()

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
