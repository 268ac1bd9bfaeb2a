# sheen_core: the IR, the reader and writer, and the passes. It links nothing but the C++ library.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

add_executable(generate_grammar tools/generate_grammar.cpp)
target_link_libraries(generate_grammar PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(generate_grammar PRIVATE -O0 -g0 -fno-sanitize=all)

get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SHEEN_GRAMMAR_DIR spirv.core.grammar.json HINTS ${spirv_includes} PATH_SUFFIXES spirv/unified1 REQUIRED)
set(grammar_tables ${generated}/op_names.inc ${generated}/operand_kind_names.inc ${generated}/grammar_tables.inc)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND generate_grammar ${SHEEN_GRAMMAR_DIR} ${generated}
  DEPENDS generate_grammar ${SHEEN_GRAMMAR_DIR}/spirv.core.grammar.json
  VERBATIM)

set(core_folders support ir text analysis eval transform spirv opt lower)
list(TRANSFORM core_folders REPLACE ".+" "src/\\0/*.cpp")
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_folders} src/driver/pipeline.cpp src/driver/pass*.cpp)

add_library(sheen_core STATIC ${core_sources} ${grammar_tables})
target_include_directories(sheen_core PUBLIC include src ${PROJECT_BINARY_DIR})
target_include_directories(sheen_core SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(sheen_core PUBLIC SPIRV-Headers::SPIRV-Headers unordered_dense::unordered_dense)
sheen_precompile(sheen_core <algorithm> <array> <bit> <cmath> <functional> <optional> <span> <stdexcept> <string> <vector>)
