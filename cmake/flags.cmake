# Compiler flags and build options for every target.

option(SHEEN_SANITIZE "Build with ASan, UBSan and the C++ library's assertions" OFF)
option(SHEEN_SANITIZE_QUICKLY "Leave out UBSan's checks of pointers, line numbers and the slowest tests" OFF)
option(SHEEN_PRECOMPILE_HEADERS "Precompile the standard headers, which speeds up a full build" OFF)
option(SHEEN_UNITY "Compile each folder as one file, which speeds up a full build and slows down a rebuild" ON)
option(SHEEN_STATIC_RUNTIME "Link the C++ library into the program, which makes it start sooner" ON)
option(SHEEN_BUILD_TESTING "Build the tests although Sheen is part of another project" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The programs and libsheen.so are made of the same objects. Nothing replaces their functions, so they may be inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(MSVC)
  # The same meanings as below. Exceptions pass through callbacks that are extern "C".
  add_compile_options(/utf-8 /bigobj /permissive- /EHs /Zc:__cplusplus /fp:precise /Gy /W3 /wd5030
                      $<IF:$<CXX_COMPILER_ID:MSVC>,/Zc:preprocessor,/clang:-ffp-contract=off>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  if(SHEEN_STATIC_RUNTIME AND PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_MSVC_RUNTIME_LIBRARY)
    set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)
  endif()
  if(SHEEN_SANITIZE)
    message(FATAL_ERROR "SHEEN_SANITIZE needs GCC or Clang")
  endif()
  return()
endif()

# For single targets and files. With MSVC they are empty.
set(compile_quickly -O0 -g0 -fno-sanitize=all)
set(unoptimised -O0)
set(lightly_optimised $<$<CONFIG:Release>:-O1>)
set(optimise_for_size $<$<CONFIG:Release>:-Os>)
set(unsanitised -fno-sanitize=all)
set(vectorise -fno-math-errno -fno-trapping-math)

if(EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
else()
  list(PREPEND vectorise $<$<NOT:$<BOOL:${SHEEN_SANITIZE}>>:-O3>)
  if(MINGW)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
  elseif(NOT APPLE AND NOT WIN32)
    add_compile_options(-fno-semantic-interposition)
  endif()
endif()
# The x87 rounds twice, so constants would fold to other values.
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|x86_64|AMD64)$" AND NOT EMSCRIPTEN)
  add_compile_options(-msse2 -mfpmath=sse)
endif()

# At -O3, GCC takes the spare room of a SmallVector for a value that may be uninitialised.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Clang's -Wshadow would set the files of a folder against each other.
add_compile_options(-Wall -Wextra $<$<CXX_COMPILER_ID:GNU>:-Wshadow> -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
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
elseif(NOT WIN32)
  add_compile_options(-ffunction-sections -fdata-sections)
endif()
