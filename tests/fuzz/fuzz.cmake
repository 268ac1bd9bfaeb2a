# libFuzzer programs for Sheen's own parsers (docs/bad-input.md).

option(SHEEN_FUZZ "Build the fuzzers. It needs Clang and SHEEN_SANITIZE" OFF)
if(NOT SHEEN_FUZZ)
  return()
endif()
if(NOT SHEEN_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "SHEEN_FUZZ needs Clang and SHEEN_SANITIZE")
endif()

# The parsers outside the core, without the devices and plug-ins that their libraries would bring.
file(GLOB parser_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/script/amber_*.cpp)
set(more_sources script/vk_script script/reader script/shader_source script/data_type run/format vk/features
                 png/picture driver/pipeline_files system/files system/plugin system/source_text system/target_env)
list(TRANSFORM more_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_library(fuzzed_parsers STATIC ${parser_sources} ${more_sources})
target_link_libraries(fuzzed_parsers PUBLIC sheen_core PRIVATE nlohmann_json::nlohmann_json Vulkan::Headers)
target_compile_options(fuzzed_parsers PRIVATE -ffunction-sections)

foreach(library sheen_core fuzzed_parsers)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_custom_target(fuzzers)
set(formats spirv sir script pipeline)
set(mutators spirv text text text)
foreach(format mutator IN ZIP_LISTS formats mutators)
  add_executable(fuzz_${format} ${CMAKE_CURRENT_LIST_DIR}/main.cpp ${CMAKE_CURRENT_LIST_DIR}/mutate_${mutator}.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE SHEEN_FUZZ_TARGET=try_${format})
  target_include_directories(fuzz_${format} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${format} PRIVATE fuzzed_parsers)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
  add_dependencies(fuzzers fuzz_${format})
endforeach()
