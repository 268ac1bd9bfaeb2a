cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 LANGUAGES CXX)

include(cmake/flags.cmake)
include(cmake/folders.cmake)
include(cmake/header_libraries.cmake)

# Each folder of src/, and the earlier ones that it stands on. It may include those and whatever they may.
sheen_add_folder(support)
sheen_add_folder(platform support)
sheen_add_folder(ir       support)
sheen_add_folder(analysis ir)
sheen_add_folder(passes   analysis)
sheen_add_folder(spirv    passes)
sheen_add_folder(reports  spirv)
sheen_add_folder(glsl     passes platform)
sheen_add_folder(external glsl)
sheen_add_folder(execute  spirv external)
sheen_add_folder(api      execute reports)
sheen_add_folder(compat   api)
sheen_add_folder(programs compat)

include(cmake/grammar.cmake)
include(cmake/rules.cmake)
include(cmake/glsl.cmake)
include(cmake/explain.cmake)
include(cmake/optional_libraries.cmake)
include(cmake/programs.cmake)
include(cmake/package.cmake)
include(tests/fuzz/fuzz.cmake)

target_compile_definitions(sheen_api PRIVATE SHEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sheen_platform PUBLIC -pthread ${CMAKE_DL_LIBS})
# These loops have to be vectorised, whatever the build's level.
set_source_files_properties(src/execute/interpreter/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<BOOL:${SHEEN_SANITIZE}>>:-O3>;-fno-math-errno;-fno-trapping-math"
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
sheen_join_folders()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
else()
  set(BUILD_TESTING ${SHEEN_BUILD_TESTING})  # the parent's option is about its own tests
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  if(NOT libraries_left_out)
    add_subdirectory(bench)
  endif()
endif()
