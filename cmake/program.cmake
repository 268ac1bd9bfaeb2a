# sheen: the program. Starting it is a large part of a typical run, so it loads and relocates as little as it can.

find_package(CLI11 REQUIRED)

add_library(sheen_arguments OBJECT src/programs/sheen/arguments.cpp)
target_include_directories(sheen_arguments PUBLIC include src)
target_link_libraries(sheen_arguments PRIVATE CLI11::CLI11)

file(GLOB cli_sources CONFIGURE_DEPENDS src/programs/sheen/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/arguments\\.cpp$")
check_linker_flag(CXX -static SHEEN_HAS_STATIC_RUNTIME)
set(whole sheen)
if(SHEEN_STATIC_RUNTIME AND SHEEN_HAS_STATIC_RUNTIME AND NOT SHEEN_SANITIZE)
  set(whole sheen_whole)  # behind src/front
endif()
add_executable(${whole} ${cli_sources})
target_link_libraries(${whole} PRIVATE sheen_arguments sheen_executor sheen_driver sheen_core)
target_link_options(${whole} PRIVATE LINKER:--gc-sections LINKER:--as-needed)

# CLI11 is the slowest thing to compile, and runs once: fewer pages matter more than faster code.
set_source_files_properties(src/programs/sheen/arguments.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-Os>;-fno-sanitize=all"
  COMPILE_DEFINITIONS "CLI11_HAS_CODECVT=0;CLI11_DISABLE_EXTRA_VALIDATORS=1")

# The plug-ins load another C++ library, which must not see this one's symbols. The gold linker would export some.
set(private_runtime -static-libstdc++ -static-libgcc -no-pie LINKER:--exclude-libs,ALL)

# Links `front` statically, and puts `whole`, to which it hands over (src/front), under the same name in lib/sheen.
function(sheen_put_in_front front whole)
  target_link_options(${whole} PRIVATE ${private_runtime})
  set_target_properties(${whole} PROPERTIES OUTPUT_NAME ${front} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/sheen)
  install(TARGETS ${whole} RUNTIME DESTINATION lib/sheen)
  # It never reaches a plug-in, and the linker warns about a static dlopen.
  target_link_options(${front} PRIVATE -static LINKER:--gc-sections LINKER:--wrap=dlopen,--defsym=__wrap_dlopen=abort)
  add_dependencies(${front} ${whole})
  set_property(TARGET ${front} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${whole}>)  # for what depends on its date
endfunction()

if(TARGET sheen_whole)
  add_executable(sheen src/programs/front/main.cpp src/programs/sheen/heap.cpp)
  target_include_directories(sheen PRIVATE src)
  target_link_libraries(sheen PRIVATE sheen_driver)
  sheen_put_in_front(sheen sheen_whole)
else()
  sheen_prefer_dependencies_runtime(sheen)
endif()

# Builds depend on the program's file alone, so it has to be newer than all that it runs.
set_property(TARGET sheen APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:glsl_plugin> $<TARGET_FILE:spirv_tools_plugin>)

set_target_properties(sheen PROPERTIES EXPORT_NAME program)
add_executable(sheen::program ALIAS sheen)
install(TARGETS sheen EXPORT sheen RUNTIME DESTINATION bin)
