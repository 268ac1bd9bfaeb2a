# sheen_core: the IR, the reader and writer, and the passes. It links nothing but the C++ library.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

foreach(tool generate_grammar generate_requirements)
  add_executable(${tool} tools/${tool}.cpp)
  target_link_libraries(${tool} PRIVATE nlohmann_json::nlohmann_json)
  target_compile_options(${tool} PRIVATE -O0 -g0 -fno-sanitize=all)
endforeach()

get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SHEEN_GRAMMAR_DIR spirv.core.grammar.json HINTS ${spirv_includes} PATH_SUFFIXES spirv/unified1 REQUIRED)
set(grammar_tables ${generated}/op_names.inc ${generated}/operand_kind_names.inc ${generated}/grammar_tables.inc)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND generate_grammar ${SHEEN_GRAMMAR_DIR} ${PROJECT_SOURCE_DIR}/src/ir/lowered.grammar.json ${generated}
  DEPENDS generate_grammar ${SHEEN_GRAMMAR_DIR}/spirv.core.grammar.json src/ir/lowered.grammar.json
  VERBATIM)
add_custom_command(
  OUTPUT ${generated}/requirements.inc
  COMMAND generate_requirements ${SHEEN_GRAMMAR_DIR} ${generated}/requirements.inc
  DEPENDS generate_requirements ${SHEEN_GRAMMAR_DIR}/spirv.core.grammar.json
  VERBATIM)

set(core_folders support ir analysis spirv glsl passes)
list(TRANSFORM core_folders REPLACE ".+" "src/\\0/*.cpp")
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_folders})

add_library(sheen_core STATIC ${core_sources} ${grammar_tables} ${generated}/requirements.inc)
target_include_directories(sheen_core PUBLIC include src ${PROJECT_BINARY_DIR})
target_include_directories(sheen_core SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(sheen_core PUBLIC SPIRV-Headers::SPIRV-Headers unordered_dense::unordered_dense)
sheen_precompile(sheen_core <algorithm> <array> <bit> <cmath> <functional> <optional> <span> <stdexcept> <string> <vector>)
