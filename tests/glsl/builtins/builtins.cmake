# The built-in functions of Sheen's GLSL front end, beside glslang's.

add_executable(glsl_builtin_tests glsl/builtins/calls.cpp glsl/builtins/effects.cpp glsl/builtins/likeness_test.cpp
                                  glsl/builtins/rules_test.cpp)
target_compile_options(glsl_builtin_tests PRIVATE -O0)
target_link_libraries(glsl_builtin_tests PRIVATE sheen_api GTest::gtest_main)
add_test(NAME glsl_builtin_tests COMMAND glsl_builtin_tests)
