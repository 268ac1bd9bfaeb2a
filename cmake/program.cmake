# sheen: the program. Starting it is a large part of a typical run, so it loads only the C library and relocates nothing.

find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(sheen ${cli_sources})
target_include_directories(sheen PRIVATE src)
target_link_libraries(sheen PRIVATE sheen_driver CLI11::CLI11)
target_link_options(sheen PRIVATE LINKER:--gc-sections LINKER:--as-needed)

# CLI11 is the slowest thing to compile, and runs once: fewer pages matter more than faster code.
set_source_files_properties(src/cli/arguments.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-Os>"
  COMPILE_DEFINITIONS "CLI11_HAS_CODECVT=0;CLI11_DISABLE_EXTRA_VALIDATORS=1")

if(SHEEN_STATIC_RUNTIME AND NOT SHEEN_SANITIZE)
  target_link_options(sheen PRIVATE -static-libstdc++ -static-libgcc -no-pie)
else()
  sheen_prefer_dependencies_runtime(sheen)
endif()

install(TARGETS sheen RUNTIME DESTINATION bin)
