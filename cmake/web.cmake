# The WebAssembly module of the npm package. scripts/web builds it.

option(SHEEN_NPM_PACKAGE "Build only what the npm package needs" OFF)
if(NOT SHEEN_NPM_PACKAGE)
  return()
endif()

# Keeps out of the build what the package never calls.
function(sheen_leave_out target pattern)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX ${pattern})
  set_target_properties(${target} PROPERTIES SOURCES "${sources};${ARGN}")
endfunction()

sheen_leave_out(sheen_execute  "." web/bindings/left_out.cpp)
sheen_leave_out(sheen_api      "/api/(c/|execute/|session/verification|(ir|link|module|pipeline_files|ray_tracing|stats)\\.)")
sheen_leave_out(sheen_programs "/programs/sheen/"
  src/programs/sheen/lint_command.cpp src/programs/sheen/opt_command.cpp src/programs/sheen/run_jobs.cpp)
set_target_properties(sheen_programs PROPERTIES LINK_LIBRARIES sheen_api INTERFACE_LINK_LIBRARIES sheen_api)
target_compile_definitions(sheen_external PRIVATE SHEEN_NPM_PACKAGE)

add_executable(sheen_web web/bindings/calls.cpp web/bindings/main.cpp)
target_link_libraries(sheen_web PRIVATE sheen_programs)
set_target_properties(sheen_web PROPERTIES OUTPUT_NAME sheen SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY wasm)

# Only the command uses Emscripten's JavaScript; the library supplies the imports itself (web/package/src/instance.ts).
# A higher level would rename them, and would need a later wasm-opt than conda-forge has. With the stack first in
# memory, an overflow traps.
target_link_options(sheen_web PRIVATE
  -O1 -sASSERTIONS=0 -Wl,--strip-all,--compress-relocations
  -sSTACK_SIZE=32MB -Wl,--stack-first -sALLOW_MEMORY_GROWTH
  -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME -sEXPORTED_RUNTIME_METHODS=ENV,FS)

# Called by hand, that wasm-opt keeps the imports' names, and takes 8% off the compressed module.
if(CMAKE_BUILD_TYPE STREQUAL "MinSizeRel")
  find_program(SHEEN_WASM_OPT wasm-opt REQUIRED)
  set(wasm_features bulk-memory exception-handling multivalue mutable-globals nontrapping-float-to-int reference-types sign-ext)
  list(TRANSFORM wasm_features PREPEND --enable-)
  add_custom_command(TARGET sheen_web POST_BUILD COMMAND ${SHEEN_WASM_OPT} ${wasm_features} -Oz sheen.wasm -o sheen.wasm
                     WORKING_DIRECTORY $<TARGET_FILE_DIR:sheen_web> VERBATIM)
endif()
