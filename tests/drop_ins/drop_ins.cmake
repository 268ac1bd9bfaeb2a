# Each drop-in beside its original, on the command lines in PROGRAM.lines. A test skips if its original is absent.
add_executable(drop_in_tests ${CMAKE_CURRENT_LIST_DIR}/originals_test.cpp ${CMAKE_CURRENT_LIST_DIR}/observation.cpp)
target_include_directories(drop_in_tests PRIVATE .)
target_compile_definitions(drop_in_tests PRIVATE
  SHEEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  SHEEN_PROGRAM_DIR="$<TARGET_FILE_DIR:sheen-glslc>"
  SHEEN_ORIGINALS_DIR="$<TARGET_FILE_DIR:glslang::glslang-standalone>")
target_compile_options(drop_in_tests PRIVATE ${unoptimised})
target_link_libraries(drop_in_tests PRIVATE sheen_api GTest::gtest_main)
add_dependencies(drop_in_tests sheen-glslc sheen-glslang sheen-spirv-opt)
foreach(program Glslang Glslc SpirvOpt)
  if(program STREQUAL Glslang OR NOT SHEEN_SANITIZE_QUICKLY)
    add_test(NAME drop_in_tests_${program} COMMAND drop_in_tests --gtest_filter=Originals.${program})
  endif()
endforeach()
