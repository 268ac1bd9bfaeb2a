# Compiles the rewrite rules (docs/internals/extending.md) into tables of sheen_passes.

sheen_add_generator(compile_rules tools/rules/compile_rules.cpp tools/rules/check.cpp tools/rules/parser.cpp
                    tools/rules/screen.cpp src/ir/op_table.cpp src/passes/opt/rules/typing.cpp)
add_custom_target(grammar DEPENDS ${grammar_tables})
add_dependencies(compile_rules grammar)

file(GLOB rule_files CONFIGURE_DEPENDS src/passes/opt/rules/*.rules)
set(rule_tables ${generated}/rule_tables.cpp ${generated}/rule_sources.inc)
add_custom_command(
  OUTPUT ${rule_tables}
  COMMAND compile_rules ${generated}/op_names.inc ${generated} ${PROJECT_SOURCE_DIR}/src/passes/opt/rules/prelude.defs ${rule_files}
  DEPENDS compile_rules grammar src/passes/opt/rules/prelude.defs ${rule_files}
  VERBATIM)
target_sources(sheen_passes PRIVATE ${rule_tables})
