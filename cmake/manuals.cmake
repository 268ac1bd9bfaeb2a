# Man pages and shell completion, made from what each program says to --help.

find_program(SHEEN_AWK awk REQUIRED)

set(share ${PROJECT_BINARY_DIR}/share)
set(folders man/man1 bash-completion/completions zsh/site-functions fish/vendor_completions.d)
list(TRANSFORM folders PREPEND ${share}/)
foreach(program IN LISTS programs)
  add_custom_command(
    OUTPUT ${share}/man/man1/${program}.1
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folders}
    COMMAND ${SHEEN_AWK} -f ${PROJECT_SOURCE_DIR}/tools/manuals.awk $<TARGET_FILE:${program}> ${PROJECT_VERSION} ${share}
    DEPENDS ${program} tools/manuals.awk
    VERBATIM)
endforeach()
list(TRANSFORM programs REPLACE ".+" "${share}/man/man1/\\0.1" OUTPUT_VARIABLE pages)
add_custom_target(sheen_manuals ALL DEPENDS ${pages})
install(DIRECTORY ${share}/ DESTINATION share)
