set(SHEEN_GOOGLETEST_SOURCES "" CACHE PATH "GoogleTest's sources, for a target that has no installed copy")
if(SHEEN_GOOGLETEST_SOURCES)
  set(from ${SHEEN_GOOGLETEST_SOURCES}/googletest)
  add_library(googletest STATIC ${from}/src/gtest-all.cc ${from}/src/gtest_main.cc)
  target_include_directories(googletest SYSTEM PUBLIC ${from}/include PRIVATE ${from})
  target_compile_options(googletest PRIVATE -w ${unoptimised})
  add_library(GTest::gtest_main ALIAS googletest)
else()
  find_package(GTest REQUIRED)
endif()
if(WIN32)
  add_link_options(${usual_stack} $<$<BOOL:${MINGW}>:-static>)
endif()

# Under the sanitizers these take a third of the time, and their neighbours run the same code.
set(left_out "")
if(SHEEN_SANITIZE_QUICKLY)
  set(left_out Rules.EachFires*:*RayScript*/nesting*:*RayScript*/boxes*:*RayScript*/built_ins*:*/calls_past_the_limit*)
endif()

# Tests of the core, one folder for each of its folders.
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE SHEEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE sheen_spirv sheen_glsl GTest::gtest_main)
target_compile_options(unit_tests PRIVATE ${lightly_optimised})
add_test(NAME unit_tests COMMAND unit_tests --gtest_filter=*-${left_out})

# A test for each case in passes/**/*.sir.
add_executable(pass_tests passes/pass_tests.cpp)
target_include_directories(pass_tests PRIVATE .)
target_compile_definitions(pass_tests PRIVATE SHEEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(pass_tests PRIVATE sheen_spirv GTest::gtest_main)
target_compile_options(pass_tests PRIVATE ${unoptimised})
add_test(NAME pass_tests COMMAND pass_tests)
sheen_precompile(unit_tests <gtest/gtest.h> <algorithm> <filesystem> <fstream> <random> <span>)

if(NOT EMSCRIPTEN)
  add_test(NAME program_tests COMMAND ${CMAKE_COMMAND} "-Demulator=${CMAKE_CROSSCOMPILING_EMULATOR}"
           -Dsheen=$<TARGET_FILE:sheen> -P ${CMAKE_CURRENT_SOURCE_DIR}/programs/programs_test.cmake)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  include(rule_compiler.cmake)
endif()

if(libraries_left_out)
  include(left_out.cmake)
  sheen_join_folders(WHOLE)
  return()
endif()

# Tests of the whole: shaders through the public headers and onto lavapipe, and the program through a shell.
find_file(SHEEN_VULKAN_DRIVER NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATH_SUFFIXES share/vulkan/icd.d REQUIRED DOC "The ICD file of the Vulkan driver that the tests run shaders on")

file(GLOB end_to_end_sources CONFIGURE_DEPENDS end_to_end/*.cpp)
add_executable(end_to_end_tests ${end_to_end_sources})
target_include_directories(end_to_end_tests PRIVATE .)
target_compile_definitions(end_to_end_tests PRIVATE
  SHEEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  SHEEN_PROGRAM_DIR="$<TARGET_FILE_DIR:sheen>"
  SHEEN_GLSLANG="$<TARGET_FILE:glslang::glslang-standalone>"
  SHEEN_VULKAN_DRIVER="${SHEEN_VULKAN_DRIVER}")
# Their time goes into the library, so optimising the tests themselves would only slow the build.
target_compile_options(end_to_end_tests PRIVATE ${unoptimised})
target_link_libraries(end_to_end_tests PRIVATE sheen_compat GTest::gtest_main)
sheen_precompile(end_to_end_tests <gtest/gtest.h> <algorithm> <filesystem> <fstream>)
# So that the sanitizers find __lsan_default_suppressions.
set_target_properties(end_to_end_tests PROPERTIES ENABLE_EXPORTS ${SHEEN_SANITIZE})
add_dependencies(end_to_end_tests sheen sheen-glslc sheen-glslang sheen-spirv-opt sheen_manuals)
foreach(half 0 1)
  add_test(NAME shader_tests_${half} COMMAND end_to_end_tests --gtest_filter=-Cli*:*Ray*:${left_out})
  set_tests_properties(shader_tests_${half} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}")
endforeach()
add_test(NAME ray_tracing_tests COMMAND end_to_end_tests --gtest_filter=*Ray*-${left_out})
add_test(NAME cli_tests COMMAND end_to_end_tests --gtest_filter=Cli*)
include(random/random.cmake)
include(ray_tracing/ray_tracing.cmake)
include(link/link.cmake)
include(drop_ins/drop_ins.cmake)
include(libraries/libraries.cmake)
include(glsl/builtins/builtins.cmake)
sheen_join_folders(WHOLE)  # GoogleTest is slow to compile
