# Turns SPIR-V's grammar into the tables of src/ir.

sheen_add_generator(generate_grammar tools/generate_grammar.cpp)

set(SHEEN_GRAMMAR_DIR ${SHEEN_SPIRV_HEADERS_INCLUDE_DIR}/spirv/unified1)
set(grammar_tables ${generated}/op_names.inc ${generated}/debug_info_op_names.inc ${generated}/operand_kind_names.inc
                   ${generated}/grammar_tables.inc ${generated}/requirements.inc ${generated}/include/sheen/ir_enums.h)
add_custom_command(
  OUTPUT ${grammar_tables}
  COMMAND generate_grammar ${SHEEN_GRAMMAR_DIR} ${PROJECT_SOURCE_DIR}/src/ir/lowered.grammar.json ${generated}
  DEPENDS generate_grammar ${SHEEN_GRAMMAR_DIR}/spirv.core.grammar.json src/ir/lowered.grammar.json
  VERBATIM)
target_sources(sheen_ir PRIVATE ${grammar_tables})
target_include_directories(sheen_api PUBLIC ${generated}/include)
