# Man pages and shell completion, made from the arguments that the programs declare.

add_executable(generate_manuals tools/manuals/generate_manuals.cpp tools/manuals/completion.cpp)
target_link_libraries(generate_manuals PRIVATE sheen_programs)
target_compile_options(generate_manuals PRIVATE -O0 -g0)

set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${share}/man/man1/sheen.1 COMMAND generate_manuals ${share} DEPENDS generate_manuals VERBATIM)
add_custom_target(sheen_manuals ALL DEPENDS ${share}/man/man1/sheen.1)
install(DIRECTORY ${share}/ DESTINATION share)
