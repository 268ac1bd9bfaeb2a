# sheen_add_shaders(TARGET SHADER... [EMBED] [STRUCTS c|cpp|rust] [OUTPUT_DIRECTORY folder] [BASE_DIRECTORY folder]
#                   [INCLUDE_DIRECTORIES folder...] [DEFINES name[=value]...] [OPTIONS flag...])
# Compiles shaders with sheen::program as part of TARGET. docs/guide/build-systems.md is the manual.

# A function keeps the policies of its definition, whatever its caller's are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

function(sheen_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg EMBED "STRUCTS;OUTPUT_DIRECTORY;BASE_DIRECTORY"
                        "INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sheen_add_shaders(${target}) names no shaders")
  endif()
  if("STRUCTS" IN_LIST arg_KEYWORDS_MISSING_VALUES OR (DEFINED arg_STRUCTS AND NOT arg_STRUCTS MATCHES "^(c|cpp|rust)$"))
    message(FATAL_ERROR "sheen_add_shaders(${target}): STRUCTS takes c, cpp or rust")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${target}_shaders)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(flags "")
  _sheen_append_flags(flags -D ${arg_DEFINES})
  _sheen_append_flags(flags -I ${arg_INCLUDE_DIRECTORIES})

  # These say what `sheen opt` writes, and `sheen reflect` has no use for them.
  set(reflect_options "${arg_OPTIONS}")
  list(REMOVE_ITEM reflect_options --keep-unknown --moves)

  _sheen_choose_program(command program)
  set(outputs "")
  foreach(shader IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    _sheen_shader_name(name "${shader}" "${arg_BASE_DIRECTORY}")
    cmake_path(APPEND arg_OUTPUT_DIRECTORY "${name}" OUTPUT_VARIABLE stem)
    get_property(owner GLOBAL PROPERTY "sheen_source_of_${stem}")
    if(owner)
      message(FATAL_ERROR "${stem}.spv is already the output of ${owner}; give BASE_DIRECTORY or OUTPUT_DIRECTORY")
    endif()
    set_property(GLOBAL PROPERTY "sheen_source_of_${stem}" "${shader}")

    cmake_path(GET stem PARENT_PATH folder)
    # A depfile cannot name every folder that a build may be in, such as /home/o'brien.
    set(module "${stem}.spv")
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${module}" is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH module BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
      set(module "./${module}")
    endif()
    add_custom_command(
      OUTPUT "${stem}.spv"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND ${command} opt "${shader}" -o "${module}" --depfile "${stem}.spv.d" ${flags} ${arg_OPTIONS}
      DEPENDS "${shader}" "${program}"
      DEPFILE "${stem}.spv.d"
      COMMENT "Compiling shader ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs "${stem}.spv")
    if(arg_EMBED)
      string(MAKE_C_IDENTIFIER "${name}_spv" array)
      # The module is out of date whenever the header is, and its command has shown the warnings.
      add_custom_command(
        OUTPUT "${stem}.h"
        COMMAND ${command} opt "${shader}" -o "${stem}.h" --array ${array} ${flags} ${arg_OPTIONS} -w
        DEPENDS "${stem}.spv"
        COMMENT "Embedding shader ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
      list(APPEND outputs "${stem}.h")
    endif()
    if(arg_STRUCTS)
      set(structs "${stem}.structs.h")
      if(arg_STRUCTS STREQUAL "rust")
        set(structs "${stem}.structs.rs")
      endif()
      # Shaders of one name in two folders need two namespaces.
      set(naming "")
      if(name MATCHES "/")
        string(REGEX REPLACE "[^A-Za-z0-9]+" "_" naming "${name}")
        string(REGEX REPLACE "^_|_$" "" naming "${naming}")
        string(MAKE_C_IDENTIFIER "${naming}" naming)
        set(naming "--name=${naming}")
      endif()
      add_custom_command(
        OUTPUT "${structs}"
        COMMAND ${command} reflect "${shader}" -o "${structs}" --emit ${arg_STRUCTS} ${naming} ${flags}
                ${reflect_options} -w
        DEPENDS "${stem}.spv"
        COMMENT "Writing the structs of shader ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
      list(APPEND outputs "${structs}")
    endif()
  endforeach()

  # Rules run only for a target of their own folder, which an existing one need not be.
  set(builder ${target})
  set(number 0)
  while(TARGET ${builder})
    math(EXPR number "${number} + 1")
    set(builder ${target}_shaders_${number})
  endwhile()
  add_library(${builder} INTERFACE ${outputs})
  if(number GREATER 0)
    set_target_properties(${builder} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(${target} ${builder})
  endif()
  if(arg_EMBED OR arg_STRUCTS)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
      target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${arg_OUTPUT_DIRECTORY}>")
    elseif(NOT type STREQUAL "UTILITY")
      target_include_directories(${target} PRIVATE "${arg_OUTPUT_DIRECTORY}")
    endif()
  endif()
endfunction()

# In a cross build, sheen::program may be for the other system.
function(_sheen_choose_program command program)
  set(${command} sheen::program PARENT_SCOPE)
  set(${program} sheen::program PARENT_SCOPE)
  if(SHEEN_PROGRAM)
    set(${command} "${SHEEN_PROGRAM}" PARENT_SCOPE)
    set(${program} "${SHEEN_PROGRAM}" PARENT_SCOPE)
  elseif(CMAKE_CROSSCOMPILING)
    get_target_property(is_installed sheen::program IMPORTED)
    if(is_installed)
      get_target_property(file sheen::program LOCATION)
      execute_process(COMMAND "${file}" --version OUTPUT_VARIABLE version ERROR_QUIET)
      if(version MATCHES "^sheen ")
        return()
      endif()
    endif()
    if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
      message(FATAL_ERROR "sheen_add_shaders cannot run a Sheen for ${CMAKE_SYSTEM_NAME}; set SHEEN_PROGRAM to the "
                          "full path of one for this machine")
    endif()
    set(${command} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:sheen::program> PARENT_SCOPE)
  endif()
endfunction()

# Appends `flag` joined to each value. A generator expression may give any number of values.
function(_sheen_append_flags result flag)
  set(value "")
  foreach(part IN ITEMS ${ARGN})
    string(APPEND value "${part}")
    string(REGEX MATCHALL "\\$<" opened "${value}")
    string(REGEX MATCHALL ">" closed "${value}")
    list(LENGTH opened opened)
    list(LENGTH closed closed)
    if(opened GREATER closed)  # it was split at a semicolon
      string(APPEND value "$<SEMICOLON>")
      continue()
    endif()
    if(flag STREQUAL "-I" AND NOT value MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH value NORMALIZE)
    endif()
    if(opened GREATER 0)
      set(joined "$<JOIN:$<1:${value}>,$<SEMICOLON>${flag}>")
      list(APPEND ${result} "$<$<NOT:$<STREQUAL:${joined},>>:${flag}${joined}>")
    else()
      list(APPEND ${result} "${flag}${value}")
    endif()
    set(value "")
  endforeach()
  if(NOT value STREQUAL "")
    message(FATAL_ERROR "sheen_add_shaders: a generator expression is not closed in ${ARGN}")
  endif()
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

# As `sheen opt --out-dir` names outputs, but without ".spv".
function(_sheen_shader_name result shader base)
  if(base)
    cmake_path(ABSOLUTE_PATH base NORMALIZE)
    cmake_path(RELATIVE_PATH shader BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    if(name MATCHES "^\\.\\./")
      message(FATAL_ERROR "${shader} is not under BASE_DIRECTORY ${base}")
    endif()
  else()
    cmake_path(GET shader FILENAME name)
  endif()
  string(REGEX REPLACE "\\.(glsl|spv|spvasm|sir)$" "" name "${name}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
