# Generated programs, run before and after optimisation (docs/internals/assurance.md).
file(GLOB generator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
list(FILTER generator_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(random_generators STATIC ${generator_sources})
target_include_directories(random_generators PUBLIC .)
target_compile_definitions(random_generators PRIVATE SHEEN_VULKAN_DRIVER="${SHEEN_VULKAN_DRIVER}")
target_link_libraries(random_generators PUBLIC sheen_api)
# The time goes into compiling and running the programs.
target_compile_options(random_generators PRIVATE $<$<CONFIG:Release>:-O1>)
sheen_precompile(random_generators <algorithm> <functional> <map> <optional> <span> <string> <vector>)

target_link_libraries(end_to_end_tests PRIVATE random_generators)

add_executable(random_programs random/main.cpp)
target_compile_options(random_programs PRIVATE -O0)
target_link_libraries(random_programs PRIVATE random_generators sheen_programs)
if(SHEEN_SANITIZE)
  add_test(NAME random_programs COMMAND random_programs --count 40)
else()
  add_test(NAME random_programs COMMAND random_programs --count 500)
  add_test(NAME random_programs_lowered COMMAND random_programs --count 150 --passes=backend)
  add_test(NAME random_programs_from_registers COMMAND random_programs --first 150 --count 150 --passes=backend,regs-to-ssa)
  add_test(NAME random_programs_on_vulkan COMMAND random_programs --count 8 --vulkan)
endif()
