# Expands the description of GLSL's built-in functions (src/glsl/builtins/functions) into tables of sheen_glsl.

sheen_add_generator(generate_builtins tools/builtins/description.cpp tools/builtins/generate_builtins.cpp
                    tools/builtins/types.cpp)

set(builtin_prelude ${PROJECT_SOURCE_DIR}/src/glsl/builtins/functions/prelude.def)
file(GLOB builtin_files CONFIGURE_DEPENDS src/glsl/builtins/functions/*.def)
list(REMOVE_ITEM builtin_files ${builtin_prelude})
add_custom_command(
  OUTPUT ${generated}/builtin_tables.inc
  COMMAND generate_builtins ${generated}/builtin_tables.inc ${builtin_prelude} ${builtin_files}
  DEPENDS generate_builtins ${builtin_prelude} ${builtin_files}
  VERBATIM)
target_sources(sheen_glsl PRIVATE ${generated}/builtin_tables.inc)
