# How programs and shared libraries are linked, for each kind of linker.

include(CheckCXXSourceCompiles)
set(is_elf OFF)
if(NOT WIN32 AND NOT APPLE AND NOT EMSCRIPTEN)
  set(is_elf ON)
  block()
    set(CMAKE_REQUIRED_LINK_OPTIONS -static-libstdc++)
    check_cxx_source_compiles("int main() { throw 0; }" SHEEN_HAS_STATIC_RUNTIME)  # a static libc++ may lack libc++abi
  endblock()
endif()

# As on Linux, and as the threads of src/platform have.
set(usual_stack $<IF:$<BOOL:${MINGW}>,LINKER:--stack=8388608,LINKER:/STACK:8388608>)

# For a program or a shared library. The plug-ins load another C++ library, which must not see this one's symbols.
# Libraries that are linked in pass C++ objects, so they have to share theirs. The other arguments are flags for ELF.
function(sheen_link_runtime target)
  if(WIN32)
    target_link_options(${target} PRIVATE ${usual_stack})
  endif()
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(MINGW)
    target_link_options(${target} PRIVATE $<$<BOOL:${SHEEN_STATIC_RUNTIME}>:-static> LINKER:--no-insert-timestamp)
  elseif(is_elf)
    target_link_options(${target} PRIVATE LINKER:--gc-sections,--as-needed)
    if(SHEEN_STATIC_RUNTIME AND SHEEN_HAS_STATIC_RUNTIME AND NOT SHEEN_SANITIZE AND NOT linked_libraries AND NOT ANDROID)
      target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL ${ARGN})
      set_target_properties(${target} PROPERTIES LINK_DIRECTORIES "" BUILD_WITH_INSTALL_RPATH ON)
    else()
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/sheen)
    endif()
  endif()
endfunction()

# Makes a shared library export only the functions of a version script, which has one name on each line.
function(sheen_export_only target script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} text)
  string(REPLACE ";" "," text "${text}")
  string(REGEX MATCHALL "\n *[A-Za-z_0-9]+," names "${text}")
  list(TRANSFORM names REPLACE "[\n ,]" "")
  set(list_file ${PROJECT_BINARY_DIR}/${target})
  if(WIN32)
    list(JOIN names "\n" lines)
    file(CONFIGURE OUTPUT ${list_file}.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(${target} PRIVATE ${list_file}.def)
    # The names that MSVC gives, which programs and their builds look for. MinGW finds them too.
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  elseif(SHEEN_LINKS_WITH_ZIG)
    # Its linker takes no list of exports.
  elseif(APPLE)
    list(JOIN names "\n_" lines)
    file(CONFIGURE OUTPUT ${list_file}.symbols CONTENT "_${lines}\n")
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${list_file}.symbols)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${list_file}.symbols)
  else()
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()
