find_package(GTest REQUIRED)

# Tests of the core, one folder for each of its folders.
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE SHEEN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
sheen_prefer_dependencies_runtime(unit_tests)
target_link_libraries(unit_tests PRIVATE sheen_core GTest::gtest_main)
add_test(NAME unit_tests COMMAND unit_tests)
