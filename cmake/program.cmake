# sheen: the program. Starting it is a large part of a typical run, so it loads only the C library and relocates nothing.

find_package(CLI11 REQUIRED)

add_library(sheen_arguments OBJECT src/cli/arguments.cpp)
target_include_directories(sheen_arguments PUBLIC include src)
target_link_libraries(sheen_arguments PRIVATE CLI11::CLI11)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/arguments\\.cpp$")
add_executable(sheen ${cli_sources})
target_link_libraries(sheen PRIVATE sheen_arguments sheen_executor sheen_driver)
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
